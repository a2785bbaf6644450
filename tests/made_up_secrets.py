"""Made-up secrets, to measure redaction. `python -m tests.made_up_secrets [FILE...]` prints the rates.

The shapes are model-written from memory of each service's tokens, and filled with seeded random characters.
"""

import random
import re
import string
import sys
from pathlib import Path

from checkpoint_lsp.text.redaction import redact

ALPHABETS = {
    "b": string.ascii_letters + string.digits,
    "u": string.ascii_letters + string.digits + "-_",
    "s": string.ascii_letters + string.digits + "+/",
    "l": string.ascii_lowercase + string.digits,
    "a": string.ascii_letters,
    "C": string.ascii_uppercase + string.digits,
    "h": "0123456789abcdef",
    "d": string.digits,
}
TOKENS = {
    "airtable": "pat{b14}.{h64}", "alchemy": "https://eth.alchemy.example/v2/{u32}",
    "anthropic": "sk-ant-api03-{u93}AA", "atlassian": "ATATT3x{u150}={C8}", "aws-id": "AKIA{C16}",
    "aws-secret": "{s40}", "azure-client": "{b3}8Q~{u34}", "azure-storage": "{s86}==", "brave": "BSA{u28}",
    "cerebras": "csk-{l48}", "circleci": "CCIPAT_{b22}_{h40}", "clerk": "sk_test_{b42}", "cloudflare": "{u40}",
    "cohere": "{b40}", "databricks": "dapi{h32}", "digitalocean": "dop_v1_{h64}", "discord-bot": "M{b25}.{u6}.{u38}",
    "docker": "dckr_pat_{u27}", "discord-webhook": "https://discord.example/api/webhooks/{d19}/{u68}",
    "doppler": "dp.st.prd.{b43}", "dropbox": "sl.{u130}", "elevenlabs": "sk_{h48}", "facebook": "EAA{b120}",
    "figma": "figd_{u40}", "firecrawl": "fc-{h32}", "fireworks": "fw_{b24}", "fly": "fm2_{s100}", "github": "ghp_{b36}",
    "github-fine": "github_pat_{b22}_{b59}", "gitlab": "glpat-{u20}", "google-api": "AIza{u35}",
    "google-client": "GOCSPX-{u28}", "google-access": "ya29.{u120}", "google-refresh": "1//0{u100}",
    "grafana": "glsa_{b32}_{h8}", "groq": "gsk_{b52}", "huggingface": "hf_{a34}", "jwt": "eyJ{u30}.eyJ{u60}.{u43}",
    "langsmith": "lsv2_pt_{h32}_{h10}", "linear": "lin_api_{b40}", "mailchimp": "{h32}-us21", "mailgun": "key-{h32}",
    "mapbox": "sk.eyJ{u60}.{u22}", "mistral": "{b32}", "neon": "napi_{l64}", "netlify": "nfp_{b36}",
    "newrelic": "NRAK-{C27}", "notion": "ntn_{d11}{b35}", "npm": "npm_{b36}", "nvidia": "nvapi-{u64}",
    "openai": "sk-proj-{u120}", "openrouter": "sk-or-v1-{h64}", "perplexity": "pplx-{b48}",
    "pinecone": "pcsk_{b6}_{b60}", "planetscale": "pscale_pw_{b43}", "postman": "PMAK-{h24}-{h34}",
    "pulumi": "pul-{h40}", "pypi": "pypi-AgEIcHlwaS5vcmc{u90}", "render": "rnd_{b28}", "replicate": "r8_{b37}",
    "resend": "re_{b8}_{b24}", "sendgrid": "SG.{u22}.{u43}", "sentry": "sntryu_{h64}", "shopify": "shpat_{h32}",
    "slack": "xoxb-{d12}-{d13}-{b24}", "square": "sq0atp-{u22}", "stripe": "sk_live_{b99}",
    "supabase": "sb_secret_{b22}_{b8}", "supabase-cli": "sbp_{h40}", "tailscale": "tskey-auth-{b17}-{b33}",
    "tavily": "tvly-dev-{b32}", "telegram": "{d10}:AA{u33}", "terraform": "{b14}.atlasv1.{b67}", "twilio": "SK{h32}",
    "vault": "hvs.{u90}", "vercel": "{b24}", "xai": "xai-{b80}",
}  # fmt: skip
"""Each is measured with no label."""

PASSWORDS = ("{b12}", "Harbour{d2}!", "tulip{d4}", "{b5}#{b4}%{b3}", "plum-ferry-{d2}")
KEYS = ("{h32}", "{b20}", "{h8}-{h4}-{h4}-{h4}-{h12}", "{l24}")
PASSWORD_PLACES = (
    "password: X", "**Password:** `X`", "- **Password**: X", "POSTGRES_PASSWORD: X", "  - MYSQL_ROOT_PASSWORD=X",
    "DB_PASSWORD = X", 'dbPassword: "X",', "spring.datasource.password=X", "<password>X</password>",
    "the password is X.", "Password for staging: X", "Password (admin): X", "user: admin pass: X", "SMTP_PASS=X",
    "pwd: X", "Passphrase: X", "密码：X", "数据库密码是X，别改", "パスワード: X",
    "Пароль: X", "Passwort: X", "Contraseña: X",
    "| Password | X |", "| User | Password |\n|---|---|\n| admin | X |", "Login: admin@shop.example / X",
    "machine db login app password X", "- name: DB_PASSWORD\n  value: X", "'password' => 'X',", 'password := "X"',
    "JWT_SECRET=X", "change the password to X", "echo X | gh secret set DEPLOY",
    "printf '%s' 'X' | vercel env add DB production", "gh secret set DEPLOY --body 'X'", "gh secret set DEPLOY <<< 'X'",
    "kubectl create secret generic db --from-literal=app='X'", "mongosh shop -u app -p X",
)  # fmt: skip
KEY_PLACES = (
    "api_key: X", "API key: `X`", "API Key (prod): X", "DATADOG_KEY=X", "SECRET_KEY_BASE=X", '"client_secret": "X"',
    "apiKey = 'X'", "token: X", "The token is X", "AccountName=shop;AccountKey=X;", "//registry/:_authToken=X",
    "https://host/a?key=X&b=1", "X-Auth-Token: X", "aws configure set aws_secret_access_key X", "密钥：X",
    "WEBHOOK_SECRET_PROD: X", "fly secrets set MAIL_KEY=X",
)  # fmt: skip


def filled(shape, chance):
    return re.sub(r"\{(\w)(\d+)\}", lambda slot: "".join(chance.choices(ALPHABETS[slot[1]], k=int(slot[2]))), shape)


def is_hidden(secret, text):
    """Whether its longest run of letters and digits is gone. A prefix, or an id beside it, may stay."""
    return max(re.findall("[A-Za-z0-9]+", secret), key=len) not in redact(text)


def token_results(count, seed=0):
    chance = random.Random(seed)
    for service, shape in TOKENS.items():
        secrets = [filled(shape, chance) for _ in range(count)]
        yield service, sum(is_hidden(secret, f"Staging works with {secret} now.") for secret in secrets)


def labelled_results(count, seed=0):
    chance = random.Random(seed)
    for places, shapes in ((PASSWORD_PLACES, PASSWORDS), (KEY_PLACES, KEYS)):
        for place in places:
            secrets = [filled(shapes[number % len(shapes)], chance) for number in range(count)]
            yield place, sum(is_hidden(secret, re.sub(r"X(?!-)", secret, place)) for secret in secrets)


def main(files, count=200):
    for title, results in (("Tokens", dict(token_results(count))), ("Labelled", dict(labelled_results(count)))):
        print(f"{title}: {sum(results.values())} of {count * len(results)} hidden, in {len(results)} shapes")
        print(
            "".join(f"  {hidden / count:.0%} {name!r}\n" for name, hidden in results.items() if hidden < 0.98 * count)
        )
    total = changed = 0
    for file in files:
        text = Path(file).read_text("utf-8", "replace")
        for before, after in zip(text.split("\n"), redact(text).split("\n"), strict=True):
            total, changed = total + bool(before.strip()), changed + (before != after)
            print(f"{file}: {after}\n" if before != after else "", end="")
    print(f"{changed} of {total} lines changed, in {len(files)} files")


if __name__ == "__main__":
    main(sys.argv[1:])
