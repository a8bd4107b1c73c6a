// The registry of a game's views, in tab order.

import { renderBattleListView } from "./battles/list.js";
import { renderBattleView } from "./battles/report.js";
import { canSeeCommanders } from "./campaign/commanders.js";
import { renderTurnReportView } from "./campaign/report.js";
import { renderCampaignView } from "./campaign/view.js";
import { renderDiplomacyView } from "./diplomacy/view.js";
import { renderFeedView } from "./feed.js";
import { renderGameView } from "./game/view.js";
import { renderMapView } from "./map/view.js";
import { renderPlanEditorView } from "./plans/editor.js";
import { canEditPlans, renderPlanListView } from "./plans/list.js";
import { renderUnitsView } from "./units/view.js";

/** @type {ViewDefinition[]} */
export const VIEWS = [
  { name: "map", title: "Map", render: renderMapView },
  { name: "campaign", title: "Realm", render: renderCampaignView, isAvailable: canSeeCommanders },
  { name: "units", title: "Units", render: renderUnitsView },
  { name: "plans", title: "Plans", render: renderPlanListView, isAvailable: canEditPlans },
  { name: "plan", title: "Plan", render: renderPlanEditorView, isAvailable: canEditPlans, parentTab: "plans" },
  { name: "diplomacy", title: "Diplomacy", render: renderDiplomacyView },
  {
    name: "report",
    title: "Report",
    render: renderTurnReportView,
    isAvailable: (game) => game.isCampaign && game.isRuler,
  },
  { name: "battles", title: "Battles", render: renderBattleListView },
  { name: "battle", title: "Battle", render: renderBattleView, parentTab: "battles" },
  { name: "feed", title: "Feed", render: renderFeedView },
  { name: "game", title: "Game", render: renderGameView },
];
