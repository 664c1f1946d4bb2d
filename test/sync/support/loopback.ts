import { createServer, request as send } from 'node:http';

/** A server on loopback that notes each request. `handle` gets `{ method, url, headers, body }`. */
export async function serve(handle) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const body = Buffer.concat(await incoming.toArray().catch(() => []));
    const { method, headers } = incoming;
    const request = { method, headers, body, url: new URL(incoming.url, origin) };
    requests.push(request);
    const answer = await self.intercept(request, () => handle(request));
    if (answer === 'drop') return response.destroy();
    const { status = 200, json, raw = JSON.stringify(json) } = answer;
    response.writeHead(status, { 'content-type': 'application/json', ...answer.headers }).end(raw);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const origin = `http://127.0.0.1:${server.address().port}`;
  const self = {
    origin,
    requests,
    /** Replace it to fail, hold or drop requests. */
    intercept: (_request, proceed) => proceed(),
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
  return self;
}

/** Stands before another loopback server, so that its traffic can be counted and disturbed. */
export const proxyTo = (origin) =>
  serve(
    ({ method, url, headers, body }) =>
      new Promise((resolve, reject) => {
        send(origin + url.pathname + url.search, { method, headers }, async (response) => {
          const raw = Buffer.concat(await response.toArray());
          resolve({ status: response.statusCode, headers: response.headers, raw });
        })
          .on('error', reject)
          .end(body);
      }),
  );

/** An address on loopback at which nothing listens any more. */
export async function deadOrigin() {
  const server = await serve(() => ({}));
  await server.close();
  return server.origin;
}

export const isCreate = ({ method, url }) => method === 'POST' && url.pathname.endsWith('/issues');

/** Answers the first request that `matches` with `answer`, which may let it through first. */
export function once(server, matches, answer) {
  let isDone = false;
  server.intercept = (request, proceed) => {
    if (isDone || !matches(request)) return proceed();
    isDone = true;
    return answer(proceed);
  };
}
