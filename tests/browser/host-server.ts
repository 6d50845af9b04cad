// A local server that stands in for GitHub, jsDelivr and the registry. It is asked for `/HOST/PATH`, as a mirror is.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fakeHosts, type Repositories } from "../engine/hosts.js";

/** May answer in place of a host. It gets `HOST/PATH` and the true answer. */
export type Interference = (address: string, answer: Response) => Response | Promise<Response>;

export async function serveHosts(repositories: Repositories) {
  const control: { interfere: Interference } = { interfere: (_, answer) => answer };
  const { fetch } = fakeHosts(repositories, (address, answer) => control.interfere(address, answer));
  const server = createServer(async (request, response) => {
    const answer: Response = await fetch(request.url);
    response.writeHead(answer.status, { "access-control-allow-origin": "*" });
    response.end(Buffer.from(await answer.arrayBuffer()));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return Object.assign(control, { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close });
}
