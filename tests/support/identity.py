"""An OpenID provider on loopback. It signs in whoever `claims` describes, and checks the client's secret and PKCE."""

import json
import secrets
import threading
import time
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from authlib.oauth2.rfc7636 import create_s256_code_challenge
from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey

CLIENT_ID, SECRET = "reservo", "dummy-secret"


def new_key():
    return RSAKey.generate_key(2048, {"kid": "only"})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, provider = urlsplit(self.path), self.server
        asked = dict(parse_qsl(address.query))
        match address.path:
            case "/.well-known/openid-configuration":
                endpoints = {f"{n}_endpoint": f"{provider.url}/{n}" for n in ("authorization", "token", "userinfo")}
                self.reply(200, {"issuer": provider.url, "jwks_uri": f"{provider.url}/keys", **endpoints})
            case "/keys":
                self.reply(200, KeySet([provider.key]).as_dict(private=False))
            case "/userinfo":
                self.reply(200, {"sub": "someone", **provider.userinfo})
            case "/authorization":
                provider.codes[code := secrets.token_hex()] = asked
                self.reply(
                    302, {}, Location=f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"
                )
            case _:
                self.reply(404, {})

    def do_POST(self):
        form, provider = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())), self.server
        asked = provider.codes.pop(form.get("code"), {})
        if self.headers["Authorization"] != f"Basic {b64encode(f'{CLIENT_ID}:{SECRET}'.encode()).decode()}":
            return self.reply(401, {"error": "invalid_client"})
        proof = create_s256_code_challenge(form["code_verifier"]), form["redirect_uri"]
        if proof != (asked.get("code_challenge"), asked.get("redirect_uri")):
            return self.reply(400, {"error": "invalid_grant"})
        now = int(time.time())
        usual = {"iss": provider.url, "sub": "someone", "aud": CLIENT_ID, "iat": now, "exp": now + 300}
        claims = {**usual, "nonce": asked["nonce"], **provider.claims}
        token = jwt.encode({"alg": "RS256", "kid": "only"}, claims, provider.signing_key)
        return self.reply(200, {"access_token": "dummy", "token_type": "Bearer", "id_token": token})

    def reply(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


class IdentityProvider(ThreadingHTTPServer):
    key = new_key()

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.signing_key = f"http://127.0.0.1:{self.server_port}", self.key
        self.claims, self.userinfo, self.codes = {}, {}, {}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def settings(self):
        return {"RESERVO_SSO_ISSUER": self.url, "RESERVO_SSO_CLIENT_ID": CLIENT_ID, "RESERVO_SSO_CLIENT_SECRET": SECRET}
