// An address that was pasted, or given in Planpad's own, and that the visitor has yet to agree to.
import { signal } from "@preact/signals";

/** Setting it opens the dialog that asks. Nothing is fetched until the visitor agrees. */
export const wantedAddress = signal<string | undefined>(undefined);

/** The address in a fragment such as `#open=github.com/OWNER/NAME`. People hold these, so the form never changes. */
export function addressIn(fragment: string): string | undefined {
  const [, address] = /^#open=(.*)/.exec(fragment) ?? [];
  return address?.replace(/%(3A|2F|3F|3D)/gi, decodeURIComponent);
}

/** Whether pasted text is nothing but an address on GitHub. The dialog says if it cannot be opened. */
export function isAddress(text: string): boolean {
  return /^\s*(https?:\/\/)?(www\.|gist\.|raw\.)?github(usercontent)?\.com\/\S+\s*$/i.test(text);
}
