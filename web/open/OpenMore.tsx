// The header's further ways to open something. It also shows the dialog for an address that was pasted or linked to.
import { useEffect, useRef } from "preact/hooks";
import { useLazyDialog } from "../share/useLazyDialog.js";
import { Chevron } from "../ui/Icon.js";
import { wantedAddress } from "./wanted.js";

/** A button and its menu. */
export function OpenMore() {
  const { shown, open } = useLazyDialog();
  const menu = useRef<HTMLDivElement>(null);
  const askForAddress = (initial: string) =>
    open(async (close) => {
      const { AddressDialog } = await import("./AddressDialog.js");
      return <AddressDialog key={initial} initial={initial} onClose={close} />;
    });
  const askForNext = () =>
    open(async (close) => {
      const { NextVersionDialog } = await import("./NextVersionDialog.js");
      return <NextVersionDialog onClose={close} />;
    });
  const askForPlan = () =>
    open(async (close) => {
      const { RealPlanDialog } = await import("../real-plan/RealPlanDialog.js");
      return <RealPlanDialog onClose={close} />;
    });
  const wanted = wantedAddress.value;
  useEffect(() => {
    // An address may have been set since this render, as when a link leads here from another page.
    if (wanted === undefined) return;
    askForAddress(wanted);
    wantedAddress.value = undefined;
  }, [wanted]);
  const place = ({ currentTarget }: { currentTarget: HTMLElement }) => {
    const { bottom, right } = currentTarget.getBoundingClientRect();
    menu.current?.style.setProperty("inset", `${bottom + 4}px ${Math.max(4, innerWidth - right)}px auto auto`);
  };
  const item = (name: string, run: () => void) => (
    <button type="button" popovertarget="open-more" popovertargetaction="hide" onClick={run}>
      {name}
    </button>
  );
  return (
    <>
      <button
        type="button"
        class="button quiet"
        aria-label="More ways to open"
        popovertarget="open-more"
        onClick={place}
      >
        More <Chevron open />
      </button>
      <div ref={menu} id="open-more" class="open-more" popover="auto">
        {item("Open from an address", () => askForAddress(""))}
        {item("Open as the next version", askForNext)}
        {item("Open a real plan", askForPlan)}
      </div>
      {shown}
    </>
  );
}
