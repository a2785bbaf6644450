"""Credentials with a well-known shape."""

from .patterns import SecretPattern

PRIVATE_KEY = "a private key"

PATTERNS = {
    PRIVATE_KEY: SecretPattern(
        ("PRIVATE KEY",),
        r"-----BEGIN [A-Z ]{0,24}PRIVATE KEY[A-Z ]{0,8}-----(?:(?:\s|\\n|&#10;|"
        r">)++[A-Za-z0-9+/=]{16,}+)++(?:[\sA-Za-z0-9+/=]{0,20}-----END[A-Z ]{0,40}-----)?",
    ),
    "an AWS access key": SecretPattern(("AKIA", "ASIA"), r"\bA[KS]IA[A-Z0-9]{16}\b"),
    "an AWS secret key": SecretPattern(
        ("secret_access_key", "SECRET_ACCESS_KEY"), r"(?i:secret_access_key)\W{1,5}([A-Za-z0-9/+]{40})"
    ),
    "a GitHub token": SecretPattern(
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), r"\b(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})"
    ),
    "a GitLab token": SecretPattern(("glpat-",), r"\bglpat-[\w-]{20,}"),
    "a Slack token": SecretPattern(("xox", "xapp-"), r"\b(?:xox[abeprs]|xapp)-\d[\w-]{15,}"),
    "a Slack webhook": SecretPattern(("hooks.slack.com",), r"hooks\.slack\.com/services/(T\w+/B\w+/\w{20,})"),
    "an API key": SecretPattern(("sk-",), r"(?<![\w-])sk-(?=[\w-]{0,200}[A-Za-z0-9]{16})(?=[\w-]{0,200}\d)[\w-]{20,}"),
    "a Stripe key": SecretPattern(
        ("k_live_", "sk_test_", "whsec_"), r"\b(?:[sr]k_live|sk_test|whsec)_[A-Za-z0-9]{20,}"
    ),
    "a Google API key": SecretPattern(("AIza",), r"\bAIza[\w-]{35}"),
    "an access token": SecretPattern(
        ("npm_", "hf_", "pypi-", "SG."),
        r"\b(?:(?:npm|hf)_[A-Za-z0-9]{32,}|pypi-AgE[\w-]{40,}|SG\.[\w-]{22}\.[\w-]{43})",
    ),
    "a signed web token": SecretPattern(("eyJ",), r"(?<![\w-])eyJ[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{16,}"),
    "a password in a URL": SecretPattern(("://",), r"://[^\s:/@]{0,64}:([^\s/@]{3,128})@[\w\[]"),
}
MARKERS = tuple(marker for pattern in PATTERNS.values() for marker in pattern.markers)
