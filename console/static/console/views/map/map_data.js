// Loads what the map shows besides regions, subject to the caller's fog of war.

import { fetchCommanders } from "../campaign/commanders.js";

/** @param {Game} game */
export async function fetchMapData(game) {
  const { api, status } = game;
  const [routes, regionForces, battles, besiegedProvinces, commanders] = await Promise.all([
    api.getAllPages("routes/"),
    api.getAllPages("forces/"),
    status.resolved_turn ? api.getAllPages("battles/", { turn: status.resolved_turn, limit: 1000 }) : [],
    game.isSystemEnabled("sieges") ? api.getAllPages("provinces/", { besieged: true }) : [],
    fetchCommanders(game),
  ]);
  /**
   * @param {Force} first
   * @param {Force} second
   */
  const compareByMenDescending = (first, second) => second.men - first.men;
  const forcesByRegion = new Map(
    regionForces.map(({ region, forces }) => [region, forces.sort(compareByMenDescending)]),
  );
  return {
    routes,
    /** Has entries only for the regions that the caller has information about. */
    forces: forcesByRegion,
    battles: Map.groupBy(battles, (battle) => battle.region),
    sieges: new Set(besiegedProvinces.map(({ key }) => key)),
    commanders,
    /** @param {string} region */
    countMenAt: (region) => forcesByRegion.get(region)?.reduce((sum, { men }) => sum + men, 0) ?? 0,
  };
}
