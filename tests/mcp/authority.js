// OAuth for the scripted server. `/authorize` agrees at once, a refresh token works once, and `/expire` voids the
// access tokens. Calling the tool `write` needs the scope `write`; all else needs `read`.
import { createHash, randomUUID } from "node:crypto";

export class Authority {
  #origin;
  #codes = new Map();
  #accessTokens = new Map();
  #refreshTokens = new Map();

  constructor(origin) {
    this.#origin = origin;
  }

  /** Answers the request, unless it is for the MCP server and may pass. */
  intercepts(request, body, response) {
    const origin = this.#origin;
    const { pathname, searchParams } = new URL(request.url, origin);
    const json = (value, status = 200) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
    switch (pathname) {
      case "/.well-known/oauth-protected-resource":
        return json({ resource: origin, authorization_servers: [origin] });
      case "/.well-known/oauth-authorization-server":
        return json({
          issuer: origin,
          authorization_endpoint: process.env.AUTHORIZATION_ENDPOINT ?? `${origin}/authorize`,
          token_endpoint: `${origin}/token`,
          registration_endpoint: `${origin}/register`,
          code_challenge_methods_supported: ["S256"],
          authorization_response_iss_parameter_supported: true,
        });
      case "/register":
        return json({ ...JSON.parse(body), client_id: randomUUID() }, 201);
      case "/authorize":
        return response.writeHead(302, { location: this.#authorize(Object.fromEntries(searchParams)) }).end();
      case "/token": {
        const tokens = this.#redeem(Object.fromEntries(new URLSearchParams(body)));
        return tokens ? json(tokens) : json({ error: "invalid_grant" }, 400);
      }
      case "/expire":
        this.#accessTokens.clear();
        return json({});
      case "/mcp":
        return this.#guard(request, body, response);
    }
  }

  #authorize(asked) {
    const code = randomUUID();
    this.#codes.set(code, asked);
    return `${asked.redirect_uri}?${new URLSearchParams({ code, state: asked.state, iss: this.#origin })}`;
  }

  #redeem({ code, code_verifier = "", refresh_token, resource }) {
    const [grants, key] = code ? [this.#codes, code] : [this.#refreshTokens, refresh_token];
    const grant = grants.get(key);
    grants.delete(key);
    if (!grant || resource !== this.#origin) return;
    if (code && grant.code_challenge !== createHash("sha256").update(code_verifier).digest("base64url")) return;
    const tokens = { access_token: randomUUID(), refresh_token: randomUUID() };
    this.#accessTokens.set(`Bearer ${tokens.access_token}`, grant);
    this.#refreshTokens.set(tokens.refresh_token, grant);
    return { ...tokens, token_type: "Bearer", expires_in: 3600, scope: grant.scope };
  }

  #guard(request, body, response) {
    const grant = this.#accessTokens.get(request.headers.authorization);
    const needed = body && JSON.parse(body).params?.name === "write" ? "write" : "read";
    if (grant?.scope.split(" ").includes(needed)) return;
    const metadata = `${this.#origin}/.well-known/oauth-protected-resource`;
    const error = grant ? "insufficient_scope" : "invalid_token";
    const challenge = `Bearer error="${error}", scope="${needed}", resource_metadata="${metadata}"`;
    return response.writeHead(grant ? 403 : 401, { "www-authenticate": challenge }).end();
  }
}
