// Types for the JSDoc. The API's come from its OpenAPI document, by `npm run types`.
// The others are the shapes in overlay/broadcast.py and overlay/art/export.py.

type Point = [number, number];
type Counts = Record<string, number>;
type Tone = "plain" | "good" | "bad";
/** A colour that replaces a picture's hues and keeps its shading, then how much of it to use. */
type Wash = number[];
type Pen = CanvasRenderingContext2D;

type Schemas = import("../../.generated/api.js").components["schemas"];
type Command = Schemas["CommandBody"]["command"];
type Tactic = Schemas["When"];
type Problem = Schemas["Problem"];
type Stats = Schemas["Stats"];
type Leader = Schemas["Leader"];
type LinkOffer = Schemas["LinkOffer"];
type HotbarButton = Schemas["Button"];
type GearPiece = Schemas["GearPiece"];
type Hero = Schemas["Hero"];
type HeroProgress = Schemas["HeroProgress"];
type Chronicle = Schemas["Chronicle"];
type Ware = Schemas["Ware"];
type Guide = Schemas["Guide"];
type Standing = Schemas["Welcome"]["you"];
type Outcome = Schemas["Outcome"];
type LiveMessage = Schemas["Welcome" | "Online" | "Me" | "Outcome" | "Refusal"] | Cast | Field;

type Paths = import("../../.generated/api.js").paths;
type Filled<Path> = Path extends `${infer Start}{${string}}${infer End}` ? `${Start}${string}${End}` : Path;
/** What `request` does at each route below /api/v1/: its POST if it has one, and else its GET. */
type Routes = {
  [Path in keyof Paths as Path extends `/api/v1/${infer Route}`
    ? Filled<Route>
    : never]: Paths[Path] extends { post: infer Post } ? Post : Paths[Path]["get"];
};
type Json<Body> = { content: { "application/json": Body } };
type BodyFor<Route extends keyof Routes> = Routes[Route] extends { requestBody: Json<infer Body> }
  ? Body
  : never;
type AnswerOf<Route extends keyof Routes> = Routes[Route] extends { responses: infer Answers }
  ? Answers[keyof Answers & number] extends Json<infer Body>
    ? Body
    : never
  : never;

interface Look {
  name: string;
  sprite: string;
  role: "hero" | "militia" | "monster" | "boss" | "building";
  flying: boolean;
  tint: string;
  yields: string;
}

interface Town {
  stock: Counts;
  offers: { id: string; name: string; cost: Counts; votes: number; sprite: string; about?: string }[];
  next_up: string;
  project: string;
  progress: number;
  site: number;
  materials: string[];
  scenery?: Record<string, string>;
}

interface Cast {
  type: "cast";
  looks: Look[];
  plates: Record<number, [string, string, string, string, number, number, number, string?, string[]?]>;
  extents: Record<number, Point>;
  town: Town;
  picture?: Picture | null;
}

/** As in app/picture.py. */
interface Picture {
  scale: number;
  ground: string;
  grid: string;
  margin_left: number;
  margin_right: number;
  margin_bottom: number;
  keep_side: string;
  hide_when_empty: boolean;
  message: string;
  usual_layout: string;
  sound: boolean;
}

type Layout = "lane" | "strip" | "arena";

interface Status {
  phase: "rest" | "break" | "wave";
  wave: number;
  starts_ms: number;
  monsters_left: number;
  keep_health: number;
  heroes: number;
  coming: string[];
  boss_next: string;
  enraged: boolean;
  paused?: boolean;
  hidden?: boolean;
  layout?: "" | Layout;
}

type Headline = {
  time_ms: number;
  text: string;
  tone: Tone;
  banner: boolean;
  card?: string[];
  name?: string;
};
/** A cell, a colour, a point, when and how long, two ends, a size, a count, a spread and a turn. */
type Spray = [string, string, Point, number, number, Point, Point, number, number, number, number];
type Cue = { time_ms: number } & (
  | { cue: "Amount"; unit: number; at: Point; source: Point; amount: number; kind: string }
  | { cue: "Shot"; effect: string; source: Point; at: Point; flight_ms: number }
  | { cue: "Burst"; effect: string; source: Point; at: Point; radius: number }
  | { cue: "Bubble"; unit: number; text: string; tone: Tone }
  | { cue: "Moment"; unit: number; kind: string; text: string; tier: number }
  | { cue: "Spectacle"; sprays: Spray[] }
  | { cue: "Emote"; unit: number; kind: string }
  | { cue: "Recap"; wave: number; credits: { deed: string; unit: number; amount: number }[] }
);

type CueOf<Name> = Cue & { cue: Name };

interface UnitRecord {
  id: number;
  at: Point;
  marks: number;
  number: number;
  target: number;
  lookIndex: number;
  health: number;
  pose: number;
  facing: number;
  carrying: number;
  built: number;
}

interface Field {
  type: "field";
  time_ms: number;
  status: Status;
  dangers: { name: string; at: Point; radius: number; began_ms: number; lands_ms: number }[];
  headlines: Headline[];
  retractions?: number;
  cues: Cue[];
  records: UnitRecord[];
}

interface Plate {
  name: string;
  login: string;
  level: number;
  title: string;
  style: import("./field/outfit.js").Style;
  colour: string;
  dye: string;
  complexion: number;
  weaponTier: number;
  armourTier: number;
}

interface Unit extends UnitRecord {
  look: Look;
  row: number;
  from: Point;
  poseSinceMs: number;
}

interface Sprite {
  /** Null for a streamer's new sprite, which can be either. */
  building: boolean | null;
  piece: boolean;
  complexions: number;
  eye: Point | null;
  weapon: string | null;
  hand: Point;
  swing: number;
  zoom: number;
}

interface AtlasIndex {
  density: number;
  cells: Record<string, number[]>;
  sprites: Record<string, Sprite>;
  stand_ins: Record<string, string>;
  boss_zoom: number;
  effects: Record<string, { cell: string; colour: string }>;
  rarities: string[];
  born_with: [string, string][];
  open_hats: string[];
}

/** A unit on screen: `x` and `y` are its feet, and `head` is the top of its picture. */
interface Figure {
  unit: Unit;
  sprite: string;
  x: number;
  y: number;
  lift: number;
  head: number;
  halfWidth: number;
  scale: number;
  /** On screen: 1 is right, and -1 left. */
  facing: number;
  alive: boolean;
  hostile: boolean;
  spotlit: boolean;
  /** A piece of a wall that lies before another. */
  joined?: boolean;
}

/** Where the field lies on a canvas. `across`, `down` and `lean` are points to one world unit. */
interface View {
  width: number;
  height: number;
  across: number;
  down: number;
  /** Across, for a step down the field. */
  lean: number;
  /** How far the view has moved right, in points. */
  scroll: number;
  /** Nothing is drawn above this line. */
  ceiling: number;
  /** Seen nearly from the side. */
  isLow: boolean;
  /** A player's page has none. */
  layout?: Layout;
  toScreen(point: Point): Point;
}

/** What every painter of the field is given. */
interface Stage {
  pen: Pen;
  art: import("./field/art.js").Art;
  camera: View;
  battle: import("./battle.js").Battle;
  /** The buildings' pieces. */
  town: Figure[];
  walkers: Figure[];
  /** On a player's page, their hero. */
  own?: Figure;
  /** So many that no one sprite can be made out. */
  isThrong: boolean;
  nowMs: number;
  /** Points to one pixel of the art. */
  size: number;
}

interface StreamStage extends Stage {
  camera: import("./stream/projection.js").Projection;
  room: import("./stream/room.js").Room;
  writer: import("./stream/lettering.js").Writer;
}

/** A part of the HUD that has claimed its room, and is drawn once all that it covers has been. */
type Painting = () => void;

interface Window {
  Twitch?: {
    ext: {
      onAuthorized(callback: (auth: { token: string }) => void): void;
      onVisibilityChanged(callback: (visible: boolean) => void): void;
      actions: { requestIdShare(): void };
    };
  };
}
