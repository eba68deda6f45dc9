// The shapes in extension_api/models.py, overlay/broadcast.py and overlay/art/export.py, for the JSDoc.

type Point = [number, number];
type Counts = Record<string, number>;
type Tone = "plain" | "good" | "bad";
type Pen = CanvasRenderingContext2D;
type Command = { type: string; [field: string]: unknown };
type Problem = { code: string; message: string };
type Stats = { power: number; hp: number; crit: number; block: number };
type Leader = { user_id: string; name: string; level: number; xp: number; gold: number };
type LinkOffer = { code: string; token: string; expires_in: number; channel: string; prefix: string };

interface HotbarButton {
  slot: number;
  id: string;
  name: string;
  visual: string;
  about: string;
  cooldown_ms: number;
  gcd: boolean;
  ready_at_ms: number;
  unlocks_at: number | null;
  auto: boolean | null;
  count: number | null;
}

interface GearPiece {
  number: number;
  name: string;
  slot: string;
  rarity: string;
  tier: number;
  equipped: boolean;
  stats: Stats;
}

interface Hero {
  user_id: string;
  name: string;
  class: string;
  next_class: string | null;
  level: number;
  xp: number;
  level_xp: number;
  next_level_xp: number | null;
  gold: number;
  materials: Counts;
  belt: Counts;
  on_field: boolean;
  unit: number | null;
  hp: number | null;
  max_hp: number | null;
  revives_at_ms: number | null;
  gcd_ends_ms: number;
  skills: HotbarButton[];
  items: HotbarButton[];
  queue: { type: "skill" | "use"; slot: number }[];
  policy: string | null;
  order: string | null;
  stance: string;
  tactics: string[];
  tactic_commands: Command[];
  auto_equip: boolean;
  bag: GearPiece[];
  stats: Stats;
  vote: string | null;
  last_reward: { wave: number; xp: number; gold: number; goods: Counts; gear: string | null } | null;
}

interface Ware {
  id: string;
  name: string;
  about: string;
  price: number;
  materials: Counts;
  slot: string | null;
  stats: Stats | null;
}

interface Guide {
  channel: string;
  prefix: string;
  gcd_ms: number;
  classes: { id: string; name: string; sprite: string; hp: number; can_siege: boolean; skills: string[] }[];
  shop: Ware[];
  materials: string[];
  zones: Record<string, Point>;
  field: Point;
}

type Standing = "watcher" | "unshared" | "pending" | "player";
type Outcome = { type: "outcome"; id: string; state: "queued" | "done" | "refused"; text: string };
type LiveMessage =
  | { type: "welcome"; you: Standing; guide: Guide }
  | { type: "online"; online: boolean }
  | { type: "me"; hero: Hero | null }
  | { type: "error"; error: Problem }
  | Outcome
  | Cast
  | Field;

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
  offers: { id: string; name: string; cost: Counts; votes: number; sprite: string }[];
  next_up: string;
  project: string;
  progress: number;
  site: number;
  materials: string[];
}

interface Cast {
  type: "cast";
  looks: Look[];
  plates: Record<number, [string, string, string, string, number, number, number]>;
  extents: Record<number, Point>;
  town: Town;
}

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
  layout?: "" | "strip" | "arena";
}

type Headline = { time_ms: number; text: string; tone: Tone; banner: boolean };
type Cue = { time_ms: number } & (
  | { cue: "Amount"; unit: number; at: Point; amount: number; kind: string }
  | { cue: "Shot"; effect: string; source: Point; at: Point; flight_ms: number }
  | { cue: "Burst"; effect: string; source: Point; at: Point; radius: number }
  | { cue: "Bubble"; unit: number; text: string; tone: Tone }
  | { cue: "Moment"; unit: number; kind: string; text: string }
  | { cue: "Recap"; wave: number; credits: { deed: string; unit: number; amount: number }[] }
);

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
  cues: Cue[];
  records: UnitRecord[];
}

interface Plate {
  name: string;
  colour: string;
  dye: string;
  complexion: number;
  weaponTier: number;
  armourTier: number;
}

interface Unit extends UnitRecord {
  look: Look;
  from: Point;
  poseSinceMs: number;
}

interface Sprite {
  building: boolean;
  piece: boolean;
  complexions: number;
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
}

/** What every painter of the field is given. */
interface Stage {
  pen: Pen;
  art: import("./field/art.js").Art;
  camera: import("./field/camera.js").Camera;
  battle: import("./battle.js").Battle;
  figures: Figure[];
  own: Figure | undefined;
  nowMs: number;
  /** Points to one pixel of the art. */
  size: number;
}

interface Window {
  Twitch?: {
    ext: {
      onAuthorized(callback: (auth: { token: string }) => void): void;
      onVisibilityChanged(callback: (visible: boolean) => void): void;
      actions: { requestIdShare(): void };
    };
  };
}
