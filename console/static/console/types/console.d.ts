// Types shared by the console's modules. Only the type checker uses this file.

type Api = import("../api.js").Api;
type Camera = import("../canvas/camera.js").Camera;
type Deployment = import("../views/plans/deployment.js").Deployment;
type Game = import("../game.js").Game;
type MapData = Awaited<ReturnType<typeof import("../views/map/map_data.js").fetchMapData>>;
type MapView = import("../views/map/view.js").MapView;
type PlanEditor = import("../views/plans/editor.js").PlanEditor;
type Viewport = import("../canvas/viewport.js").Viewport;

// Routing

type QueryParams = Record<string, string | number | boolean | null | undefined>;

interface HashRoute {
  game?: string;
  view: string;
  key?: string;
  query: Record<string, string>;
}

interface RouteParts {
  game?: string;
  view?: string;
  key?: string | number | false | null;
  query?: QueryParams;
}

interface ViewContext extends HashRoute {
  /** Aborts when the user leaves the view. */
  signal: AbortSignal;
}

interface ViewDefinition {
  name: string;
  title: string;
  render: (game: Game, context: ViewContext) => Content | Promise<Content>;
  /** Whether the game and the caller's role have this view. The default is true. */
  isAvailable?: (game: Game) => boolean;
  /** For a view without its own tab: the name of the tab to highlight. */
  parentTab?: string;
}

// DOM

/** The children of an element. null, undefined and false are omitted. */
type Content = Node | string | number | false | null | undefined | Content[];
type ContentLoader = () => Content | Promise<Content>;

/** An event whose target is a form control. */
type ControlEvent = Event & { target: HTMLInputElement; currentTarget: HTMLElement };
type ControlListener = (event: ControlEvent) => unknown;

interface Attributes {
  [name: string]: string | number | boolean | null | undefined | ((event: never) => unknown);
  onchange?: ControlListener;
  onclick?: ControlListener;
  onfocus?: ControlListener;
  oninput?: ControlListener;
}

type FormValues = Record<string, string>;
type SubmitHandler = (values: FormValues) => unknown;
type SelectOption = string | (string | number)[];

/** An Error, an ApiError, or any other object with a message to display. */
interface DisplayError {
  message: string;
  code?: string;
  status?: number;
}

interface TableColumn<T> {
  title: string;
  renderCell: (row: T) => Content;
  isNumeric?: boolean;
}

// Canvas

type Vector = [number, number];

interface Point {
  x: number;
  y: number;
}

/** An axis-aligned rectangle in world coordinates. */
interface Bounds {
  left: number;
  right: number;
  bottom: number;
  top: number;
}

/** A rectangle in pixels. */
interface ScreenRect {
  centerX: number;
  centerY: number;
  width: number;
  height: number;
}

/** The theme's colours and font family. */
type Palette = Record<(typeof import("../canvas/viewport.js").PALETTE_COLOR_NAMES)[number] | "font", string>;

/** Receives the pointer's world coordinates during a drag. */
type DragHandler = (x: number, y: number) => void;

interface GestureHandlers {
  /** Called with the world coordinates of a press that does not move. */
  onTap?: (x: number, y: number) => unknown;
  /** Called with the world coordinates of a press. If it returns a handler, dragging calls that instead of panning. */
  onDragStart?: (x: number, y: number) => DragHandler | null;
}

interface ViewportOptions extends GestureHandlers {
  label: string;
  /** The camera's centre stays within these bounds. */
  worldBounds: Bounds;
  initialBounds?: Bounds;
  maxScale: number;
  /** Draws in screen pixels. Returns true if the scene is too expensive to paint on every frame of a pan. */
  onPaint: (context: CanvasRenderingContext2D, camera: Camera, palette: Palette) => boolean | void;
  /** Called when the user pans or zooms. */
  onUserMove?: () => unknown;
  signal: AbortSignal;
}

/** A unit as drawn on a battlefield. */
interface Block extends Point {
  key: string;
  side: Side;
  arm: string;
  /** Degrees from the y axis towards the x axis. */
  facing: number;
  frontage_m: number;
  depth_m: number;
  state?: string;
  fighting?: boolean;
  isHighlighted?: boolean;
  label?: string | false;
}

/** A block of a replay. Its position and state are undefined until the first interpolation. */
interface ReplayBlock extends Block {
  men: number;
  initialUnit: ReplayUnit;
}

// Map

interface CoatOfArms {
  color: string;
  emblem: string;
}

/** A region that has coordinates. */
interface MapNode extends Region {
  edges: { to: MapNode; kind: ForceKind }[];
  outline?: Path2D;
}

type MapScene = Pick<MapView, "game" | "geometry" | "mapData" | "selectedKey" | "highlightedPath">;

interface PaintState extends MapScene {
  context: CanvasRenderingContext2D;
  camera: Camera;
  palette: Palette;
  /** The median on-screen distance between neighbouring regions. */
  spacingPx: number;
  collisionIndex: import("../canvas/drawing.js").LabelCollisionIndex;
}

// Plans

interface DeploymentOptions {
  region: string;
  /** The realm's land units in the region. */
  army: Unit[];
  side: Side;
  /** Its arrays and entries are shared, not copied. */
  plan: Plan;
}

interface TriggerType {
  label: string;
  /** What the trigger observes, if anything. */
  subjectKind?: "unit" | "formation";
  /** The label and the input attributes of the trigger's numeric parameter, if it has one. */
  parameter?: { label?: string; value?: number; min?: number; max?: number };
  buildLines: (subjectKey: string, parameter: string) => string[];
}
