// Tells a link from any other fragment, without the weight of the code that reads one.

/** Whether this fragment, with its `#`, is a link of any version or the start of one. */
export function isLinkFragment(fragment: string): boolean {
  return /^#s(\d+(\.|$)|$)/.test(withPlainStart(fragment));
}

/** Undoes what tools do to the `#s1.` of a link: a keyboard capitalises the `s`, and a redirect escapes the dot. */
export function withPlainStart(fragment: string): string {
  return fragment.replace(/^#S/, "#s").replace(/^(#s\d+)%(25)*2e/i, "$1.");
}
