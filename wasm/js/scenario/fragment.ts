// Tells a link from any other fragment, without the weight of the code that reads one.

/** Whether this fragment, with its `#`, is a link of any version or the start of one. */
export function isLinkFragment(fragment: string): boolean {
  return /^#s(\d+(\.|$)|$)/.test(fragment);
}
