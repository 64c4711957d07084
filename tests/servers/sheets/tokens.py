"""Google's token endpoint: it checks signatures, and hands out bearer tokens."""

import base64
import json
import secrets
import time
from functools import cache

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from tests.servers.sheets.errors import Refused
from tests.servers.sheets.model import OWNER

JOB = "campaign@club.iam.gserviceaccount.com"
SHEETS_SCOPE = "https://www.googleapis.com/auth/spreadsheets"
AUDIENCE = "https://oauth2.googleapis.com/token"
"""What google-auth signs for, wherever it then sends the request."""


@cache
def private_key(name):
    """One for each name. They are short because short keys are quick to make and load."""
    return rsa.generate_private_key(public_exponent=65537, key_size=1024)


class Tokens:
    def __init__(self, url):
        self.url = url
        self.public_keys = {JOB: private_key(JOB).public_key()}
        self.refresh_tokens = {}
        self.issued = {}
        """Whose each token is, and its scopes."""

    def key_file(self, signed_with=JOB):
        pem = private_key(signed_with).private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        return {
            "type": "service_account",
            "client_email": JOB,
            "private_key_id": "1",
            "private_key": pem.decode(),
            "token_uri": self.url,
        }

    def sign_in_file(self):
        """As gspread saves it after the organiser has signed in."""
        refresh_token = secrets.token_hex()
        self.refresh_tokens[refresh_token] = OWNER
        client = {"client_id": "desktop", "client_secret": secrets.token_hex()}
        return {"refresh_token": refresh_token, "token_uri": self.url, **client}

    def grant(self, form):
        if form["grant_type"] == "refresh_token":
            user, scope = self.refresh_tokens.get(form["refresh_token"]), form.get("scope", "")
        else:
            user, scope = self._verified(form["assertion"])
        if user is None:
            return 400, {"error": "invalid_grant", "error_description": "Invalid or revoked."}
        token = secrets.token_hex()
        self.issued[token] = user, scope.split()
        return 200, {"access_token": token, "expires_in": 3599, "token_type": "Bearer"}

    def user(self, authorization):
        user, scopes = self.issued.get((authorization or "").removeprefix("Bearer "), (None, []))
        if user is None:
            raise Refused("Request had invalid authentication credentials.", 401)
        if SHEETS_SCOPE not in scopes:
            message = "Request had insufficient authentication scopes."
            raise Refused(message, 403, reason="ACCESS_TOKEN_SCOPE_INSUFFICIENT")
        return user

    def _verified(self, assertion):
        signed, _, signature = assertion.rpartition(".")
        claims = json.loads(_decoded(signed.split(".")[1]))
        try:
            key = self.public_keys[claims["iss"]]
            key.verify(_decoded(signature), signed.encode(), padding.PKCS1v15(), hashes.SHA256())
        except (KeyError, InvalidSignature):
            return None, ""
        valid = claims["aud"] == AUDIENCE and claims["iat"] - 300 < time.time() < claims["exp"]
        return (claims["iss"] if valid else None), claims.get("scope", "")


def _decoded(part):
    return base64.urlsafe_b64decode(part + "==")
