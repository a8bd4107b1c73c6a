// The fields of API responses that the console reads. Only the type checker uses this file.

type Side = "attacker" | "defender";
type ForceKind = "land" | "sea";

interface Page<T> {
  results: T[];
  next: string | null;
  last_pruned_turn?: number | null;
}

interface Account {
  username: string;
  has_password: boolean;
}

interface GameStatus {
  key: string;
  name: string;
  role: "master" | "ruler" | "captain";
  realm: string | null;
  captain: string | null;
  open_turn: number;
  resolved_turn: number;
  sealed: boolean;
  feed_start: number;
}

interface Schedule {
  open_turn: number;
  paused: boolean;
  deadline: string | null;
  manual_deadline: string | null;
  every_seconds: number | null;
  cron: string | null;
  time_zone: string;
  when_ready: boolean;
  ready: string[];
  waiting_for: string[] | null;
}

interface TurnStatus {
  turn: number;
  state: string;
  stopped: boolean;
  error: string | null;
}

interface Player {
  username: string;
  realm: string;
  captain: string | null;
}

interface Invitation {
  key: string;
  realm: string;
  captain: string | null;
}

interface FeedEvent {
  number: number;
  turn: number;
  kind: string;
  data: FeedEventData;
  actor: string | null;
  created: string;
}

/** The union of the fields of all event kinds. */
interface FeedEventData {
  realm?: string;
  other?: string;
  relation?: string;
  between?: string[];
  was?: string;
  owner?: string;
  region?: string;
  treaty?: string;
  effective_turn?: number;
  to_turn?: number;
  reason?: string;
  error?: string;
  version?: number;
  paused?: boolean;
  ready?: boolean;
  username?: string;
  stances?: Record<string, string>;
  caps?: Record<string, string>;
  captains?: Record<string, string>;
  cap?: string;
  orders?: unknown[];
  plan?: string;
  battle?: string;
  attackers?: string[];
  defenders?: string[];
  winner?: Side | "draw";
}

interface TroopType {
  arm: string;
  naval: boolean;
}

interface Ruleset {
  troop_types: Record<string, TroopType>;
  campaign: Record<string, { enabled?: boolean }>;
  diplomacy: { notice_turns: number; offer_turns: number; attack: Record<string, string[]> };
  battle: { model: string };
}

interface Constants {
  stances: string[];
  relations: string[];
  plan_orders: Record<string, "required" | "optional" | "none">;
  on_field_states: string[];
  limits: { page_size: number; unit_changes: number; preview_units: number; suppositions: number };
}

interface Realm {
  key: string;
  name: string;
  stance_cap: string;
}

interface Region {
  key: string;
  name: string;
  owner: string | null;
  terrain: string;
  walls: number;
  x: number | null;
  y: number | null;
}

interface MapRoute {
  from: string;
  to: string;
  kind: ForceKind;
  points: number;
}

interface Unit {
  key: string;
  name: string;
  realm: string;
  region: string;
  type: string;
  men: number;
  morale: number;
  full_morale: number;
  stance: string;
  effective_stance: string;
  effective_turn: number | null;
  captain: string | null;
  must_retreat: boolean;
}

interface Force {
  realm: string;
  forces: ForceKind;
  men: number;
  exact: boolean;
  units: Pick<Unit, "name" | "type" | "men">[] | null;
}

interface RegionForces {
  region: string;
  forces: Force[];
}

interface RelationPair {
  between?: string[];
  relation: string;
  standing: string;
  eventual: string;
}

interface Treaty {
  key: string;
  realm: string;
  other: string;
  relation: string;
  state: string;
  effective_turn: number | null;
  last_turn: number | null;
}

interface Preview {
  regions: RegionPreview[];
  runs: number;
  assumptions: string[];
}

interface RegionPreview {
  name: string;
  text: string;
  changed: boolean;
  after: { confrontations: Confrontation[]; realms: SideReason[] };
}

interface SideReason {
  realm: string;
  text: string;
}

interface Confrontation {
  forces: ForceKind;
  attackers: string[];
  defenders: string[];
  attacker_men: number;
  defender_men: number;
  odds: { draws: number } & Record<`${Side}_wins`, number> & Record<`${Side}_interval`, [number, number]>;
  yours: { side: Side; chance: number; chance_if_weaker: number; chance_if_stronger: number; loss: number } | null;
}

interface Battle {
  key: string;
  turn: number;
  region: string;
  region_name: string;
  text: string;
  winner: Side | "draw";
  decisive: boolean;
  attackers: string[];
  defenders: string[];
  sides: Record<Side, { men: number; lost: number; exact: boolean }>;
}

interface BattleReport extends Battle {
  terrain: string;
  model: string;
  detailed: boolean;
  realms: SideReason[];
  units: ReportUnit[];
  timeline: TimelineEntry[];
}

interface ReportUnit {
  key: string;
  name: string;
  realm: string;
  type: string;
  men: number;
  lost: number;
  exact: boolean;
  started: boolean;
  fate: string;
}

interface TimelineEntry {
  minute: number;
  kind: string;
  text: string;
  unit: string | null;
  other: string | null;
}

interface Feature {
  key: string | null;
  kind: string;
  x: number;
  y: number;
  radius_m: number;
}

interface Replay {
  field: { width_m: number; depth_m: number };
  features: Feature[];
  units: ReplayUnit[];
  frames: ReplayFrame[];
}

interface ReplayUnit {
  key: string;
  side: Side;
  men: number;
  frontage_m: number;
  depth_m: number;
}

/** Each array is indexed like `Replay.units`. */
interface ReplayFrame {
  minute: number;
  x: number[];
  y: number[];
  facing: number[];
  men: number[];
  state: string[];
  fighting: boolean[];
}

type FollowUpTrigger = "on_arrival" | "on_contact" | "on_victory" | "on_fire" | "on_enemy_near";

/** A plan's entry for a unit or a formation. */
interface Assignment extends Partial<Record<FollowUpTrigger, { order: string }>> {
  key: string;
  formation?: string;
  column?: boolean;
  x?: number;
  y?: number;
  feature?: string;
  facing?: number;
  order?: string;
  support_unit?: string;
  to_x?: number;
  to_y?: number;
  to_feature?: string;
}

interface Plan {
  side?: Side;
  units?: Assignment[];
  formations?: Assignment[];
  events?: string | (string | object)[];
}

interface PlanLayout {
  depth_m: number;
  features: Feature[];
  deployment_zone: { min_y: number; max_y: number; default_y: number };
  assignments: AssignmentLayout[];
}

interface AssignmentLayout {
  kind: "formation" | "unit";
  key: string;
  start: Point | null;
  goal: Point | null;
  blocks: { key: string; arm: string; frontage_m: number; depth_m: number; right_m: number; back_m: number }[];
}

interface SavedPlan {
  key: string;
  effective_turn: number | null;
  plan: Plan;
}

interface PathStep {
  region: string;
  by: string;
  twelfths: number;
}

interface Commander {
  key: string;
  name: string;
  realm: string;
  region: string;
  chief: boolean;
  laid_up_turns: number;
  term_turns: number;
  men: number;
  risk: number;
  fallback: string;
  takes_over: string | null;
  path: PathStep[];
  reputation: number;
  skill: number;
  activity: number;
  loyalty: number;
  popularity: number;
  health: number;
  seniority: number;
  stores: number;
}

interface Province {
  key: string;
  owner: string | null;
  revenue: number;
  loyalty: number | null;
  devastation: number;
  port: boolean;
  tribal: boolean;
  sacked_turns: number;
  siege_turns: number;
  besieger: string | null;
  recruits: { type: string; men: number; cost: number }[] | null;
}

interface Finances {
  treasury: number;
  revenue: number;
  upkeep: number;
}

interface Levy {
  region: string;
  type: string;
  men: number;
}

interface SpyNetwork {
  region: string;
  task: string;
}

interface RealmAffairs {
  money: Finances | null;
  vacancies: number;
  computer: boolean;
  levies: Levy[];
  spies: SpyNetwork[];
}

interface Campaign {
  date: string;
  seasons: string[];
  affairs: RealmAffairs | null;
}

interface PendingOrder {
  kind: string;
  subject: string;
  realm: string;
  turn: number;
  /** The union of the fields of all order kinds. */
  order: {
    commander?: string;
    region?: string;
    destination?: string;
    path?: string[];
    takes_over?: string;
    risk?: number;
    fallback?: string;
    type?: string;
    men?: number;
    unit?: string;
    task?: string;
    seniority?: number;
    computer?: boolean;
  };
}

interface Balance {
  start: number;
  gained: number;
  lost: number;
  end: number;
}

interface ReportEntry {
  section: string;
  text: string;
  failed: boolean;
  region: string | null;
}

interface TurnReport {
  name: string;
  date: string;
  regions: number;
  men: Balance;
  money: Balance | null;
  entries: ReportEntry[];
}

/** The item type of each list endpoint, by path. */
interface ListItems {
  "games/": GameStatus;
  "events/": FeedEvent;
  "players/": Player;
  "invitations/": Invitation;
  "realms/": Realm;
  "regions/": Region;
  "routes/": MapRoute;
  "units/": Unit;
  "forces/": RegionForces;
  "relations/": RelationPair;
  "treaties/": Treaty;
  "battles/": Battle;
  "plans/": SavedPlan;
  "commanders/": Commander;
  "provinces/": Province;
  "orders/": PendingOrder;
}

type ListItem<P> = P extends keyof ListItems ? ListItems[P] : unknown;

/** The responses of the other GET endpoints without a path parameter. */
interface GetResponses {
  "": GameStatus;
  "me/": Account;
  "schedule/": Schedule;
  "constants/": Constants;
  "rules/": { rules: Ruleset };
  "campaign/": Campaign;
}

// prettier-ignore
type GetResponse<P> =
  P extends keyof GetResponses ? GetResponses[P] :
  P extends keyof ListItems ? Page<ListItems[P]> :
  P extends `battles/${string}/replay/` ? Replay :
  P extends `battles/${string}/` ? BattleReport :
  P extends `plans/${string}/` ? SavedPlan :
  P extends `reports/${string}/` ? TurnReport :
  P extends `turns/${string}/` ? TurnStatus :
  unknown;

interface PostResponses {
  "sign-in/": { token: string };
  "sign-in/link/": { token: string };
  "sign-in-links/": { code: string; url: string; expires: string };
  "tokens/": { token: string };
  "invitations/": { url: string; expires: string };
  "turns/": TurnStatus;
  "previews/": Preview;
  "plan-layouts/": { layout: PlanLayout; events_text: string };
  "plan-drafts/": { plan: Plan };
  "orders/": { effective_turn: number };
  "orders/check/": { commanders: { path: PathStep[]; units: string[] }[] };
}

type PostResponse<P> = P extends keyof PostResponses
  ? PostResponses[P]
  : P extends `treaties/${string}`
    ? Treaty
    : unknown;

/** The fields that the console reads from PUT, PATCH and DELETE responses. */
interface WriteResponse {
  effective_turn?: number;
  stance_cap?: string;
}
