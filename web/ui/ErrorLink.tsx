import explained from "slugs:web/learn/errors";
import { addressOf, SITE } from "./route.js";

/** Leads to the page of an error, if it has one. It opens in a new tab, so that the error stays in sight. */
export function ErrorLink({ code }: { code: string }) {
  const address = addressOf("errors", code);
  if (!explained.includes(code) || location.hash === address) return null;
  return (
    <a class="link error-link" href={SITE + address} target="_blank" rel="noopener">
      More about this error
    </a>
  );
}
