// Draws a placed outline: groups behind edges behind boxes.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { ACTIONS } from "../plan/actions.js";
import { useStore } from "../store/index.js";
import { count } from "../words.js";
import { type Box, edgeKey, groupKey, moduleOfGroup, type Outline } from "./outline.js";
import { CHARACTER_WIDTH, isSlim, type Placement, type Point, type Rectangle, shortLabel } from "./shape.js";

interface Props {
  outline: Outline;
  placement: Placement;
  onFold?(module: string, folded: boolean): void;
  /** Replaces going to a box's source. */
  onPress?(box: Box): void;
  /** The box whose incoming arrows are lit while none is pointed at. */
  current?: string;
  /** A further class for a box. */
  classOf?(box: Box): string;
}

export function Drawing({ outline, placement: { rectangles, routes }, onFold, onPress, current, classOf }: Props) {
  const { reveal } = useStore();
  const pointed = useSignal<string | undefined>(undefined);
  const touches = ({ from, to }: Outline["edges"][number]) =>
    from === pointed.value || to === (pointed.value ?? current);
  const groups = outline.groups.flatMap((group) => {
    const rectangle = rectangles.get(groupKey(group.id));
    return rectangle ? [{ ...group, rectangle }] : [];
  });
  return (
    <>
      <defs>
        {["plain", "lit", "cycle"].map((name) => (
          <marker key={name} id={`arrow-${name}`} viewBox="0 0 8 8" refX="7" refY="4" orient="auto" {...ARROW_SIZE}>
            <path d="M0 .5 8 4 0 7.5z" />
          </marker>
        ))}
      </defs>
      {groups.map(({ id, rectangle }) => (
        <rect key={id} class="group" {...rectangle} rx={10} />
      ))}
      <g class={outline.edges.some(touches) ? "edges dimmed" : "edges"}>
        {outline.edges.map((edge) => {
          const look = edge.cycle ? "cycle" : touches(edge) ? "lit" : "plain";
          const route = routes.get(edgeKey(edge));
          const arrow = `url(#arrow-${look})`;
          return route && <path key={edgeKey(edge)} class={`edge ${look}`} d={curve(route)} marker-end={arrow} />;
        })}
      </g>
      {groups.map(({ id, label, rectangle: { x, y } }) => (
        <Pressable
          key={id}
          class="group-label"
          label={`Fold ${id}`}
          x={x + 10}
          y={y - 9}
          onPress={() => onFold?.(id, true)}
        >
          <rect width={shortLabel({ label }).length * CHARACTER_WIDTH + 26} height={18} rx={5} />
          <path d="m7 7.5 3.5 3.5L14 7.5" />
          <text x={20} y={9}>
            {shortLabel({ label })}
          </text>
        </Pressable>
      ))}
      {outline.boxes.map((box) => {
        const rectangle = rectangles.get(box.id);
        const press = () =>
          box.folded ? onFold?.(moduleOfGroup(box.id), false) : onPress ? onPress(box) : reveal(box.range);
        const point = (on: boolean) => (pointed.value = on ? box.id : undefined);
        return (
          rectangle && (
            <BoxShape
              key={box.id}
              box={box}
              rectangle={rectangle}
              mark={classOf?.(box)}
              onPress={press}
              onPoint={point}
            />
          )
        );
      })}
    </>
  );
}

const ARROW_SIZE = { markerUnits: "userSpaceOnUse", markerWidth: 7, markerHeight: 7 };

interface Handlers {
  onPress(): void;
  onPoint?(pointed: boolean): void;
}

function BoxShape({ box, rectangle, mark, ...handlers }: { box: Box; rectangle: Rectangle; mark?: string } & Handlers) {
  const { x, y, width, height } = rectangle;
  const { symbol, tone, word } = lookOf(box);
  const instances = box.instances === undefined ? "" : count(box.instances, "instance");
  const name = box.folded ? `Unfold ${moduleOfGroup(box.id)}` : (box.name ?? box.id);
  const label = [name, word, instances].filter(Boolean).join(", ");
  const classes = ["box", isSlim(box) ? "slim" : box.kind, `tone-${tone}`, box.status, mark].join(" ");
  const badge = box.instances === undefined ? "" : `×${box.instances}`;
  return (
    <Pressable class={classes} label={label} x={x} y={y} {...handlers}>
      {box.folded && <rect class="face" x={4} y={4} width={width} height={height} rx={6} />}
      <rect class="face" width={width} height={height} rx={isSlim(box) ? height / 2 : 6} />
      <text class="symbol" x={isSlim(box) ? 8 : 18} y={height / 2}>
        {symbol}
      </text>
      <text x={width / 2 + (symbol && !isSlim(box) ? 10 : 0)} y={height / 2}>
        {shortLabel(box)}
      </text>
      {badge && (
        <g class="count" transform={`translate(${width - 12} 0)`}>
          <rect x={-badge.length * 3.2 - 5} y={-8} width={badge.length * 6.4 + 10} height={16} rx={8} />
          <text>{badge}</text>
        </g>
      )}
    </Pressable>
  );
}

function lookOf(box: Box): { symbol: string; tone: string; word: string } {
  if (box.status === "error") return { symbol: "!", tone: "destroy", word: "has an error" };
  if (box.status === "blocked") return { ...ACTIONS.blocked, symbol: isSlim(box) ? "" : ACTIONS.blocked.symbol };
  if (box.action && !isSlim(box)) return ACTIONS[box.action];
  return { symbol: "", tone: "none", word: box.status === "skipped" ? "skipped" : "" };
}

interface PressableProps extends Point, Handlers {
  class: string;
  label: string;
  children: ComponentChildren;
}

function Pressable({ class: classes, label, x, y, onPress, onPoint, children }: PressableProps) {
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button element
    <g
      class={classes}
      role="button"
      tabindex={0}
      aria-label={label}
      transform={`translate(${x} ${y})`}
      onClick={onPress}
      onKeyDown={(event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        onPress();
      }}
      onPointerEnter={() => onPoint?.(true)}
      onPointerLeave={() => onPoint?.(false)}
      onFocus={() => onPoint?.(true)}
      onBlur={() => onPoint?.(false)}
    >
      <title>{label}</title>
      {children}
    </g>
  );
}

/** A smooth line from the first point to the last, pulled towards those between. */
function curve(points: Point[]): string {
  return points
    .map(({ x, y }, i) => {
      const next = points[i + 1];
      if (i === 0 || !next) return `${i ? "L" : "M"}${x} ${y}`;
      return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
    })
    .join("");
}
