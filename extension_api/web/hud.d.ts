// The shapes in overlay/hud/widgets.py. A widget's field that has its default value is left out.

type HudTone = Tone | "title" | "note";
type Widget =
  | { is: "text"; text: string; tone?: HudTone; small?: boolean; colour?: string }
  | { is: "countdown"; ends_ms: number; before?: string; after?: string; tone?: HudTone }
  | { is: "icon"; cell: string; size: number; mirrored?: boolean }
  | {
      is: "meter";
      label: string;
      share: number;
      fill: string;
      width: number;
      text: string;
      small?: boolean;
      rest?: string;
    };

type HudPanel = { widgets: Widget[]; optional?: boolean };
type HudRow = { left: Widget[]; right: Widget[]; lit?: boolean };
type HudCard = { title: HudRow; rows: HudRow[]; width?: number; in_lane?: boolean };
type HudChoice = {
  kind: "crisis" | "offer" | "relic" | "region";
  label: string;
  detail: string;
  command: string;
  price: string;
  votes: number;
  widgets: Widget[];
};

interface Hud {
  status: HudPanel;
  panels: HudPanel[];
  threats: HudPanel[];
  card: HudCard | null;
  signs: { at: Point; widgets: Widget[]; is_a_name?: boolean }[];
  legend: Widget[];
  hints: Widget[][];
  /** An overlay from before the lane has none of these. */
  news?: HudPanel[];
  invitation?: HudPanel | null;
  needs_grid?: boolean;
  board?: HudCard | null;
  front?: number | null;
  choices?: HudChoice[];
}

interface Cast {
  /** An overlay from before the HUD was sent has none. */
  hud?: object;
}

interface Field {
  hud_changes?: Record<string, unknown>;
}
