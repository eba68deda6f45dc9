"""The loopback's accounts and login service."""

import secrets
import time
from dataclasses import dataclass, field

from aiohttp import web

CHAT_SCOPES = ("user:read:chat", "user:write:chat")
DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"


@dataclass(frozen=True)
class Account:
    user_id: str
    login: str


@dataclass
class Grant:
    account: Account
    scopes: tuple[str, ...]
    expires_at: float
    access_token: str = field(default_factory=lambda: secrets.token_hex(15))
    refresh_token: str = field(default_factory=lambda: secrets.token_hex(25))
    refreshable: bool = True


def refusal(status, message):
    return web.json_response({"status": status, "message": message}, status=status)


class OAuthService:
    def __init__(self, client_id, account):
        self.client_id = client_id
        self.approver = account
        self.poll_answers = ["authorization_pending"]  # Given in turn; then the code is approved.
        self.code_lifetime_s = 1800
        self.user_code = "WXYZABCD"
        self.confidential = False
        self.grants = []
        self.secrets = []
        self._scopes_by_device_code = {}

    def routes(self):
        return [
            web.post("/oauth2/device", self._device),
            web.post("/oauth2/token", self._token),
            web.get("/oauth2/validate", self._validate),
            web.post("/oauth2/revoke", self._revoke),
        ]

    def issue(self, account, scopes=CHAT_SCOPES, lifetime_s=14_400):
        grant = Grant(account, tuple(scopes), time.monotonic() + lifetime_s)
        self.grants.append(grant)
        self.secrets += [grant.access_token, grant.refresh_token]
        return grant

    def expire_access_tokens(self):
        for grant in self.grants:
            grant.expires_at = 0

    def revoke_all(self):
        self.grants.clear()

    def grant_for(self, request):
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme not in (("Bearer",) if request.path.startswith("/helix/") else ("Bearer", "OAuth")):
            return None
        live = (grant for grant in self.grants if grant.expires_at > time.monotonic())
        return next((grant for grant in live if grant.access_token == token), None)

    async def _device(self, request):
        form = {**request.query, **await request.post()}
        if form.get("client_id") != self.client_id:
            return refusal(400, "invalid client")
        device_code = secrets.token_hex(20)
        self.secrets.append(device_code)
        self._scopes_by_device_code[device_code] = form.get("scopes", "").split()
        return web.json_response(
            {
                "device_code": device_code,
                "user_code": self.user_code,
                "verification_uri": f"http://{request.host}/activate",
                "interval": 0.02,  # Twitch says 5.
                "expires_in": self.code_lifetime_s,
            }
        )

    async def _token(self, request):
        form = {**request.query, **await request.post()}
        if form.get("client_id") != self.client_id:
            return refusal(400, "invalid client")
        if form.get("grant_type") == "refresh_token" and not self.confidential:
            return self._refresh(form.get("refresh_token"))
        if form.get("grant_type") != DEVICE_GRANT:
            return refusal(400, "missing client secret")
        if form.get("device_code") not in self._scopes_by_device_code:
            return refusal(400, "invalid device code")
        if self.poll_answers:
            return refusal(400, self.poll_answers.pop(0))
        return self._pair(self.approver, self._scopes_by_device_code.pop(form["device_code"]))

    async def _revoke(self, request):
        self.grants[:] = [grant for grant in self.grants if grant.access_token != request.query["token"]]
        return web.Response()

    def _refresh(self, token):
        for grant in self.grants:
            if grant.refreshable and grant.refresh_token == token:
                grant.refreshable = False
                return self._pair(grant.account, grant.scopes)
        return refusal(400, "Invalid refresh token")

    def _pair(self, account, scopes):
        grant = self.issue(account, scopes)
        return web.json_response(
            {
                "access_token": grant.access_token,
                "refresh_token": grant.refresh_token,
                "expires_in": int(grant.expires_at - time.monotonic()),
                "scope": grant.scopes,
                "token_type": "bearer",
            }
        )

    async def _validate(self, request):
        grant = self.grant_for(request)
        if grant is None:
            return refusal(401, "invalid access token")
        return web.json_response(
            {
                "client_id": self.client_id,
                "login": grant.account.login,
                "user_id": grant.account.user_id,
                "scopes": grant.scopes,
                "expires_in": int(grant.expires_at - time.monotonic()),
            }
        )
