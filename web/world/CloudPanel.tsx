// The Cloud tab: the world outside the state, and the ways to disturb it.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Cloud, CloudObject, StateObject, World } from "../../wasm/js/generated/types.js";
import { CLOUD_FILE } from "../../wasm/js/scenario/scenario.js";
import { useStore } from "../store/index.js";
import { NoPlan } from "../ui/NoPlan.js";
import type { PanelProps } from "../ui/panels.js";
import { usePlanned } from "../ui/usePlanned.js";
import { AddFailure, AddObject, EditData, EditInvented, EditObject, ImportObject, SetClock } from "./CloudDialogs.js";
import { Change, FileLink, Paged, Row, Unreadable } from "./parts.js";
import { useWorld } from "./useWorld.js";

const LEAPS = { "+1 hour": 1, "+1 day": 24, "+30 days": 720 };
const LAST_SECOND = Date.parse("9999-12-31T23:59:59Z");

interface SectionProps {
  world: World;
  cloud: Cloud;
  open(dialog: ComponentChildren): void;
  close(): void;
}

/** Each change that is made here becomes a step of the timeline. */
export function CloudPanel({ visible }: PanelProps) {
  const { planner, runner, workspace } = useStore();
  const world = useWorld(usePlanned(visible));
  const dialog = useSignal<ComponentChildren>(null);
  const open = (form: ComponentChildren) => (dialog.value = form);
  const close = () => open(null);
  const cloud = world?.cloud;
  const section = world && cloud && { world, cloud, open, close };
  return (
    <>
      <div class="toolbar">
        <p class="totals">
          <span class="roomy">Clock</span>
          <button
            type="button"
            class="link mono"
            title="Set the clock"
            disabled={workspace.readOnly}
            onClick={() => open(<SetClock onClose={close} />)}
          >
            {planner.now.value}
          </button>
        </p>
        {!workspace.readOnly && (
          <fieldset class="segments" aria-label="Move the clock">
            {Object.entries(LEAPS).map(([name, hours]) => (
              <button key={name} type="button" onClick={() => runner.moveClock((now) => later(now, hours))}>
                {name}
              </button>
            ))}
          </fieldset>
        )}
      </div>
      {section ? (
        <div class="scroller world">
          <Objects {...section} />
          <Invented {...section} />
          <Deleted {...section} />
          <DataSources {...section} />
          <Failures {...section} />
          <Elsewhere {...section} />
          <p class="aside">
            <FileLink path={CLOUD_FILE} />
          </p>
        </div>
      ) : world === undefined ? (
        <NoPlan />
      ) : (
        <Unreadable what="cloud" path={CLOUD_FILE} />
      )}
      {dialog.value}
    </>
  );
}

function Objects({ world, cloud, open, close }: SectionProps) {
  const { runner, roots } = useStore();
  const managed = world.objects.filter(({ cloudKey }) => cloudKey !== undefined);
  const owners = new Map(managed.map(({ type, cloudKey, address }) => [`${type} ${cloudKey}`, address]));
  // Ids are arbitrary, so the order is the state's, after the objects that it does not know.
  const rank = new Map([...owners.keys()].map((name, i) => [name, i]));
  const rankOf = ({ type, key }: CloudObject) => rank.get(`${type} ${key}`) ?? -1;
  const objects = [...cloud.objects].sort((a, b) => rankOf(a) - rankOf(b));
  const existing = new Set(objects.map(({ type, key }) => `${type} ${key}`));
  const gone = [...owners].filter(([name]) => !existing.has(name));
  return (
    <>
      <Heading title="Objects">
        <Change name="Add an object" onClick={() => open(<AddObject world={world} onClose={close} />)} />
      </Heading>
      {!objects.length && !gone.length && (
        <p class="aside">
          None. Resources of a cloud, of your own provider or of one with no mock appear here once applied.
        </p>
      )}
      <Paged items={objects}>
        {(object) => {
          const { type, key, attributes } = object;
          const name = `${type} ${key}`;
          const owner = owners.get(name);
          const actions = (
            <>
              {!owner && (
                <Change
                  name="Import"
                  onClick={() => open(<ImportObject object={object} world={world} onClose={close} />)}
                />
              )}
              <Change name="Edit" onClick={() => open(<EditObject object={object} onClose={close} />)} />
              <Change name="Delete" onClick={() => runner.editCloud("cloud delete", { deleteObject: { type, key } })} />
            </>
          );
          const marks = owner ? (
            <span class="place">{owner}</span>
          ) : (
            <span class="badge tone-read">
              {roots.value.length > 1 ? "not in this root's state" : "not in the state"}
            </span>
          );
          return <Row key={name} name={name} marks={marks} actions={actions} details={attributes} />;
        }}
      </Paged>
      <Paged items={gone}>
        {([name, owner]) => (
          <Row
            key={name}
            name={name}
            marks={
              <>
                <span class="place">{owner}</span>{" "}
                <span class="badge tone-destroy">deleted, but still in the state</span>
              </>
            }
          />
        )}
      </Paged>
    </>
  );
}

function Invented({ cloud: { invented }, open, close }: SectionProps) {
  const { runner } = useStore();
  if (!invented.length) return null;
  return (
    <>
      <Heading title="Taken to exist" />
      <p class="aside">The configuration names these or looks them up, and nothing here made them.</p>
      <Paged items={invented}>
        {(object) => {
          const { type, key, attributes } = object;
          const name = `${type} ${key}`;
          const actions = (
            <>
              <Change name="Edit" onClick={() => open(<EditInvented object={object} onClose={close} />)} />
              <Change
                name="Forget"
                onClick={() => runner.editCloud("cloud delete", { forgetInvented: { type, key } })}
              />
            </>
          );
          const marks = <span class="badge">invented</span>;
          return <Row key={name} name={name} marks={marks} actions={actions} details={attributes} />;
        }}
      </Paged>
    </>
  );
}

function Deleted({ cloud: { deleted } }: SectionProps) {
  const { runner } = useStore();
  if (!deleted.length) return null;
  return (
    <>
      <Heading title="Deleted, but remembered" />
      <p class="aside">The service keeps their names from other objects, or counts on from their revisions.</p>
      <Paged items={deleted}>
        {({ type, key, attributes }) => {
          const name = `${type} ${key}`;
          const forget = () => runner.editCloud("cloud delete", { forgetDeleted: { type, key } });
          return (
            <Row key={name} name={name} actions={<Change name="Forget" onClick={forget} />} details={attributes} />
          );
        }}
      </Paged>
    </>
  );
}

function DataSources({ cloud: { data }, open, close }: SectionProps) {
  const { runner } = useStore();
  if (!data.length) return null;
  return (
    <>
      <Heading title="Data sources" />
      <Paged items={data}>
        {({ address, attributes: shown, edited, found }) => {
          const actions = (
            <>
              {edited && (
                <Change name="Reset" onClick={() => runner.editCloud("cloud data", { resetData: { address } })} />
              )}
              <Change name="Edit" onClick={() => open(<EditData address={address} shown={shown} onClose={close} />)} />
            </>
          );
          const marks = <span class="badge">{edited ? "edited" : found ? "read from the cloud" : "invented"}</span>;
          return <Row key={address} name={address} marks={marks} actions={actions} details={shown} />;
        }}
      </Paged>
    </>
  );
}

function Failures({ world, cloud: { failures }, open, close }: SectionProps) {
  const { runner } = useStore();
  return (
    <>
      <Heading title="Failures">
        <Change name="Add a failure" onClick={() => open(<AddFailure world={world} onClose={close} />)} />
      </Heading>
      {!failures.length && (
        <p class="aside">None. Make a create, update or delete fail to see what an apply leaves behind.</p>
      )}
      {failures.map((failure, i) => (
        <Row
          key={i}
          name={failure.address}
          marks={
            <span class="badge tone-destroy">
              next {failure.action} fails{failure.partial && " after the object exists"}
            </span>
          }
          actions={
            <Change name="Remove" onClick={() => runner.editCloud("cloud failure", { removeFailure: failure })} />
          }
        />
      ))}
    </>
  );
}

function Elsewhere({ world }: SectionProps) {
  const objects = world.objects.filter(
    ({ mode, cloudKey, deposed }) => mode === "managed" && cloudKey === undefined && !deposed,
  );
  if (!objects.length) return null;
  return (
    <>
      <Heading title="Not in the cloud" />
      <Paged items={objects}>
        {(object) => (
          <Row key={object.address} name={object.address} marks={<span class="remark">{howItDrifts(object)}</span>} />
        )}
      </Paged>
    </>
  );
}

function Heading({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="heading">
      <h3>{title}</h3>
      {children}
    </div>
  );
}

function howItDrifts({ type }: StateObject): string {
  if (/^(local|archive)_/.test(type)) return "is a file of the workspace. Edit or delete that file to cause drift.";
  if (type === "time_rotating") return "is only in the state. Move the clock past its rotation to cause drift.";
  return "is only in the state, so it cannot drift.";
}

function later(now: string, hours: number): string {
  return new Date(Math.min(LAST_SECOND, Date.parse(now) + hours * 3_600_000)).toISOString().replace(".000", "");
}
