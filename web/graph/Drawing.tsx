// Draws a placed outline: groups behind edges behind boxes.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Range } from "../../wasm/js/types.js";
import { ACTIONS } from "../plan/actions.js";
import { useStore } from "../store/index.js";
import { count } from "../words.js";
import type { Drawn } from "./in-sight.js";
import { type Box, edgeKey, groupKey, isUnused, type Listing, moduleOfGroup, type Outline } from "./outline.js";
import {
  BOX_HEIGHT,
  isSlim,
  type Placement,
  type Point,
  placeLabel,
  type Rectangle,
  ROW_HEIGHT,
  shortLabel,
  widthOf,
} from "./shape.js";

interface Props {
  outline: Outline;
  placement: Placement;
  onFold?(module: string, folded: boolean): void;
  /** Shows or hides a resource's instances. */
  onList?(id: string): void;
  /** Replaces going to a box's source. */
  onPress?(box: Box): void;
  /** The box whose incoming arrows are lit while none is pointed at. */
  current?: string;
  /** The boxes and groups that the editor's cursor is in. */
  linked?: readonly string[];
  /** A further class for a box. */
  classOf?(box: Box): string;
}

type Edge = Outline["edges"][number];

/** The content of an `<svg>`. Pointing at a box or an arrow highlights its source in the editor. */
export function Drawing({ outline, placement, onFold, onList, onPress, current, linked = [], classOf }: Props) {
  const { rectangles, routes, labels } = placement;
  const { reveal, editor } = useStore();
  const pointed = useSignal<string | undefined>(undefined);
  const lit = pointed.value === undefined ? linked : [pointed.value];
  const touches = (edge: Edge) =>
    [edge.from, edge.to, edgeKey(edge)].some((id) => lit.includes(id)) || (!lit.length && edge.to === current);
  const pointing = (id: string, range: Range) => (on: boolean) => {
    pointed.value = on ? id : undefined;
    editor.light(on ? [range] : []);
  };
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
        <rect key={id} class={linked.includes(groupKey(id)) ? "group linked" : "group"} {...rectangle} rx={10} />
      ))}
      <g class={(pointed.value ?? current) !== undefined && outline.edges.some(touches) ? "edges dimmed" : "edges"}>
        {outline.edges.map((edge) => {
          const [key, route] = [edgeKey(edge), routes.get(edgeKey(edge))];
          const onPoint = edge.range && pointing(key, edge.range);
          return route && <Arrow key={key} edge={edge} route={route} isLit={touches(edge)} onPoint={onPoint} />;
        })}
      </g>
      {groups.map(({ id, label, instances, rectangle: { x, y } }) => {
        const text = shortLabel({ label }) + (instances === undefined ? "" : ` ×${instances}`);
        return (
          <Pressable
            key={id}
            class="group-label"
            label={`Fold ${id}`}
            x={x + 10}
            y={y - 9}
            onPress={() => onFold?.(id, true)}
          >
            <rect width={widthOf([{ label: text }]) + 26} height={18} rx={5} />
            <path d="m7 7.5 3.5 3.5L14 7.5" />
            <text x={20} y={9}>
              {text}
            </text>
          </Pressable>
        );
      })}
      {outline.edges.map((edge) => {
        const [key, middle, range] = [edgeKey(edge), labels.get(edgeKey(edge)), edge.range];
        if (!middle || !range) return null;
        const text = placeLabel(range.filename, range.start.line);
        const width = widthOf([{ label: text }]) + 10;
        const label = `${nameOf(edge.to)} needs ${nameOf(edge.from)}, at ${range.filename}:${range.start.line}`;
        const handlers = { onPress: () => reveal(range), onPoint: pointing(key, range) };
        return (
          <Pressable key={key} class="edge-label" label={label} {...middle} {...handlers}>
            <rect x={-width / 2} y={-ROW_HEIGHT / 2} width={width} height={ROW_HEIGHT} rx={5} />
            <text>{text}</text>
          </Pressable>
        );
      })}
      {outline.boxes.map((box) => {
        const rectangle = rectangles.get(box.id);
        const point = pointing(box.id, box.range);
        const press = () => {
          if (!box.folded) return onPress ? onPress(box) : reveal(box.range);
          // The box is about to go, and the pointer will never leave it.
          point(false);
          onFold?.(moduleOfGroup(box.id), false);
        };
        return (
          rectangle && (
            <BoxShape
              key={box.id}
              box={box}
              rectangle={rectangle}
              mark={classOf?.(box)}
              isLinked={linked.includes(box.id)}
              onList={onList}
              onPress={press}
              onPoint={point}
            />
          )
        );
      })}
    </>
  );
}

/** The shapes alone, without labels, in a few elements however many there are. */
export function Sketch({ outline, placement: { rectangles, routes } }: Drawn) {
  const paths = new Map<string, string>();
  const add = (classes: string, path: string) => paths.set(classes, (paths.get(classes) ?? "") + path);
  for (const edge of outline.edges) {
    const route = routes.get(edgeKey(edge));
    const corners = route?.map(({ x, y }) => `${Math.round(x)} ${Math.round(y)}`);
    if (corners) add(edge.cycle ? "edge cycle" : "edge", `M${corners.join("L")}`);
  }
  for (const box of outline.boxes) {
    const { x, y, width, height } = rectangles.get(box.id) ?? { x: 0, y: 0, width: 0, height: 0 };
    add(`sketched tone-${lookOf(box).tone}`, `M${Math.round(x)} ${Math.round(y)}h${width}v${height}h${-width}z`);
  }
  return (
    <>
      {[...paths].map(([classes, path]) => (
        <path key={classes} class={classes} d={path} />
      ))}
    </>
  );
}

interface ArrowProps extends Pick<Handlers, "onPoint"> {
  edge: Edge;
  route: Point[];
  isLit: boolean;
}

/** A pointer can follow any arrow to its reference. The keyboard has the labels on a cycle's. */
function Arrow({ edge: { cycle, range }, route, isLit, onPoint }: ArrowProps) {
  const { reveal } = useStore();
  const [look, path] = [cycle ? "cycle" : isLit ? "lit" : "plain", curve(route)];
  return (
    <>
      <path class={`edge ${look}`} d={path} marker-end={`url(#arrow-${look})`} />
      {range && (
        // biome-ignore lint/a11y/noStaticElementInteractions: a stop for every arrow would bury the boxes
        <path
          class="edge-target"
          d={path}
          onClick={() => reveal(range)}
          onPointerEnter={() => onPoint?.(true)}
          onPointerLeave={() => onPoint?.(false)}
        >
          <title>{`${range.filename}:${range.start.line}`}</title>
        </path>
      )}
    </>
  );
}

function nameOf(box: string): string {
  return box.startsWith(groupKey("")) ? moduleOfGroup(box) : box;
}

const ARROW_SIZE = { markerUnits: "userSpaceOnUse", markerWidth: 7, markerHeight: 7 };

interface Handlers {
  onPress(): void;
  onPoint?(pointed: boolean): void;
}

interface BoxProps extends Handlers, Pick<Props, "onList"> {
  box: Box;
  rectangle: Rectangle;
  mark?: string;
  isLinked: boolean;
}

function BoxShape({ box, rectangle, mark, isLinked, onList, ...handlers }: BoxProps) {
  const { x, y, width, height } = rectangle;
  const { symbol, tone, word } = lookOf(box);
  const instances = box.instances === undefined ? "" : count(box.instances, "instance");
  const name = box.folded ? `Unfold ${moduleOfGroup(box.id)}` : (box.name ?? box.id);
  const label = [name, word, instances].filter(Boolean).join(", ");
  const classes = ["box", isSlim(box) ? "slim" : box.kind, `tone-${tone}`, box.status, mark, isLinked && "linked"];
  const middle = Math.min(height, BOX_HEIGHT) / 2;
  const canList = onList && !box.folded && !isUnused(box);
  const corner = { x: x + width - 14, y };
  return (
    <>
      <Pressable class={classes.filter(Boolean).join(" ")} label={label} isCurrent={isLinked} x={x} y={y} {...handlers}>
        {box.folded && <rect class="face" x={4} y={4} width={width} height={height} rx={6} />}
        <rect class="face" width={width} height={height} rx={isSlim(box) ? height / 2 : 6} />
        <text class="symbol" x={isSlim(box) ? 8 : 18} y={middle}>
          {symbol}
        </text>
        <text x={width / 2 + (symbol && !isSlim(box) ? 10 : 0)} y={middle}>
          {shortLabel(box)}
        </text>
        {box.listing && <Instances listing={box.listing} width={width} />}
      </Pressable>
      {box.instances === undefined ? null : canList ? (
        <Pressable
          class="count"
          label={`×${box.instances}: ${box.listing ? "Hide" : "Show"} the instances of ${box.id}`}
          {...corner}
          onPress={() => onList(box.id)}
        >
          <Badge text={`×${box.instances} ${box.listing ? "▴" : "▾"}`} />
        </Pressable>
      ) : (
        <g class="count" transform={`translate(${corner.x} ${corner.y})`}>
          <Badge text={`×${box.instances}`} />
        </g>
      )}
    </>
  );
}

function Badge({ text }: { text: string }) {
  return (
    <>
      <rect x={-text.length * 3.2 - 5} y={-8} width={text.length * 6.4 + 10} height={16} rx={8} />
      <text>{text}</text>
    </>
  );
}

function Instances({ listing: { listed, count }, width }: { listing: Listing; width: number }) {
  const middleOf = (row: number) => BOX_HEIGHT + 4 + (row + 0.5) * ROW_HEIGHT;
  if (!count) return null;
  return (
    <g class="instances">
      <path d={`M0 ${BOX_HEIGHT}h${width}`} />
      {listed.map((instance, row) => {
        const { symbol, tone, word } = ACTIONS[instance.action ?? "no-op"];
        return (
          <g key={instance.address} class={`instance tone-${tone}`} transform={`translate(0 ${middleOf(row)})`}>
            <title>{`${instance.address}, ${word}`}</title>
            <text class="symbol" x={18}>
              {symbol}
            </text>
            <text x={34}>{shortLabel(instance)}</text>
          </g>
        );
      })}
      {count > listed.length && (
        <text class="more" x={34} y={middleOf(listed.length)}>
          {count - listed.length} more
        </text>
      )}
    </g>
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
  isCurrent?: boolean;
  children: ComponentChildren;
}

function Pressable({ class: classes, label, isCurrent, x, y, onPress, onPoint, children }: PressableProps) {
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button element
    <g
      class={classes}
      role="button"
      tabindex={0}
      aria-label={label}
      aria-current={isCurrent || undefined}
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
