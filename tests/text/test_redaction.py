import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkpoint_lsp.text.redaction import redact, redact_command
from checkpoint_lsp.text.secrets import find_secrets
from tests.made_up_secrets import labelled_results, token_results
from tests.project import BILLING, Project

SECRET = "fig" + "Lantern" + "902"
BODY, TAIL = "Qm9keU9m" * 8, "VGFpbE9mSXQ="
BEGIN, END = (f"-----{edge} EC PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))

GIVEN_AWAY = [
    "mysql -h db -uroot -p{} shop",
    "mysqldump -u root \\\n  -p'{} and more' shop",
    "mysql --password={} shop",
    "mariadb --password {} shop",
    "sshpass -p {} ssh -p 22 host",
    "docker login -u me -p {} registry",
    "echo {} | docker login --password-stdin",
    "redis-cli -h cache -a {} ping",
    "sqlcmd -S db -U sa -P '{}'",
    "curl -fsSu admin:{} localhost",
    'curl --user "admin:a b {}" localhost',
    "curl -u admin:'{}' localhost",
    "curl -H 'Authorization: Bearer {}' localhost",
    'curl -H "X-Api-Key: {}" localhost',
    """curl -d '{{"password": "{}"}}' localhost""",
    'curl -d "{{\\"password\\":\\"{}\\"}}" localhost',
    "curl localhost/?a=1&access_token={}",
    "PGPASSWORD={} psql",
    "export MYSQL_PWD='a {}'",
    'STRIPE_API_KEY="{}" npm test',
    '$env:DB_PASSWORD = "{}"; pytest',
    "psql 'host=db password={}'",
    "mvn -Ddb.password={} test",
    "Server=db;Uid=sa;Pwd={};",
    "ALTER USER app WITH PASSWORD '{}'",
    "git clone https://{}@host/repo.git",
    "git clone https://{}:x-oauth-basic@host/repo.git",
    "postgres://app:p@ss/{}#x@db/shop",
    "redis://:$#{}@cache",
]


@pytest.mark.parametrize("template", GIVEN_AWAY)
def test_a_secret_that_its_surroundings_give_away(template):
    text = template.format(SECRET)
    for hide in (redact, redact_command):
        assert SECRET not in hide(text)
        assert hide(text).startswith(text[:3])
        assert hide(hide(text)) == hide(text)
    assert len(redact(text, keep_length=True)) == len(text)


@pytest.mark.parametrize(
    "template", ["tool --password {}", "db_password={} make test", "https://{}@mirror:8080/", "openssl -passin pass:{}"]
)
def test_in_a_command_even_a_plain_word_is_hidden(template):
    assert "lantern" not in redact_command(template.format("lantern"))


@pytest.mark.parametrize(
    "text",
    [
        "Add a --password flag, and a --token option.",
        "mysql -uroot -p shop && mkdir -p build",
        "docker run --name mysql -p3306:3306 -u 1000:1000 image",
        "cargo test login -p auth",
        "PGPASSWORD=$DB_PASSWORD psql; TOKEN=${TOKEN} ./run; API_KEY=<key> ./run",
        "MAX_TOKENS=4096 SKIP_AUTH=true PASS=12 BYPASS=1 PASSWORD_FILE=/run/pw",
        "connect(password=password, token=self.token, secret=load(v2))",
        'if token == "abc12345": password = input("Password: ")',
        "http://localhost:3000/@vite/client and ssh://deploy@host and https://host/a@b",
        "Bearer authentication needs an Authorization: header",
        "curl -u $USER:$PASSWORD localhost",
        f"Fixed in {'0a1b' * 16}, released as v1.4.0-12-g9c41f7ab03de and pushed as main-{'7c1e' * 10}",
        "Move to Bearer token-based auth, or bearer JWT-signed cookies",
        "MAX_TOKEN=8192 NEXT_PUBLIC_AUTH=auth0 AUTH_PROVIDER=oauth2-proxy TOKEN_TTL=3600 CACHE_KEY=user-42-v2",
        "Start mongo and then mkdir -p var/db",
        "Token: expires after 15m. Password: hashed with bcrypt. Secret: rotated on 2026-03-01",
        "Reset password: flaky",
        "password: string;\npassword: str\nPassword: required\npassword = form.password\napi_key: ${{ secrets.KEY }}",
        "--- PASS: TestRefund2Lines (0.01s)",
        "Key decision: keep HS256 for v2",
        "Call useOAuth2PKCEFlowWithAES256GCM in XMLHttpRequestV2Wrapper",
        "See dist/index-Bx7kQ2mZp9Lw4RtY8vNc.js and https://docs.example/d/1Bx7kQ2mZp9Lw4RtY8vNcK3jH5gF/edit",
        "price_1Nq7kQ2mZp9Lw4RtY8vNcK3j, project id: Bx7kQ2mZp9Lw4RtY8vNcK3jH, 3f2504e0-4f89-41d3-9a0c-0305e82c3301",
        "| Setting | Key |\n|---|---|\n| Size | max-width-2 |",
    ],
)
def test_ordinary_text_stays(text):
    assert redact(text) == text


@pytest.mark.parametrize("line", ["    {}\n", "# {}\r\n", '  "{}\\n" +\n', "{}\\n", "-{}\n", "\t// {}\n"])
@pytest.mark.parametrize("parts", [(BEGIN, BODY, BODY, TAIL, END), (BEGIN, "Proc-Type: 4", BODY), (BODY, TAIL, END)])
def test_a_private_key_however_it_is_laid_out(line, parts):
    text = "".join(map(line.format, parts))
    hidden = redact(text)
    assert (BODY[:16] in hidden, TAIL in hidden, hidden.count("\n")) == (False, False, text.count("\n"))


def test_tokens_of_many_services_are_hidden_with_no_label():
    results = dict(token_results(20))
    assert [service for service, hidden in results.items() if hidden < 17] == ["pulumi"]  # shaped like an image's tag


def test_labelled_secrets_are_hidden():
    assert [place for place, hidden in labelled_results(20) if hidden < 19] == []


@pytest.mark.parametrize("text", ["password: lantern", "  DB_PASSWORD: lantern", "user: admin password: lantern"])
def test_a_plain_word_that_is_a_password_fields_whole_value_is_hidden(text):
    assert redact(text) == text.replace("lantern", "[redacted]")


def test_a_setting_in_a_command_stays():
    assert redact_command("MAX_TOKEN=8192 AUTH=off pytest -k token") == "MAX_TOKEN=8192 AUTH=off pytest -k token"


def test_what_is_only_likely_is_no_finding():
    assert list(find_secrets(f"PGPASSWORD={SECRET} psql")) == []


@given(st.lists(st.sampled_from([*GIVEN_AWAY, SECRET, BEGIN, BODY, "\n", "\r\n", " ", '"', "'", "\\"])).map("".join))
def test_lines_keep_their_numbers(text):
    assert len(redact(text).splitlines()) == len(text.splitlines())


@pytest.mark.parametrize("command", ["diff", "refresh"])
@pytest.mark.parametrize("was_removed", [False, True])
def test_a_key_in_a_cited_file_stays_out_of_its_diff(repo, command, was_removed):
    key = "".join(f"    {line}\n" for line in (BEGIN, *[BODY] * 12, TAIL, END))
    texts = [f"{BILLING * 8}{key}", f"{BILLING * 8}{key.replace(TAIL, BODY[:20])}"]
    for number, text in enumerate([texts[0], BILLING * 8] if was_removed else texts):
        repo.write("src/billing.py", text)
        printed = repo.ok(command, "refund-rounding") if number else repo.save()
    assert ("src/billing.py" in printed, BODY[:16] in printed, TAIL in printed) == (True, False, False)


def test_a_password_in_a_failed_command_reaches_no_file_and_no_briefing(repo):
    repo.write(".checkpoint.toml")
    failed = {"hook_event_name": "PostToolUseFailure", "tool_name": "Bash", "error": "Exit code 1"}
    failed["tool_input"] = {"command": f"PGPASSWORD={SECRET} mysql -p{SECRET} shop && pytest"}
    repo.spawn("hook", "--host", "claude", stdin=json.dumps(failed).encode())
    stored = Project(repo.workspace.store.folder).tree().values()
    everything = [*repo.tree().values(), *stored, *(content for _, content in repo.kept())]
    assert [content for content in everything if SECRET.encode() in content] == []
    assert "mysql -p[redacted] shop" in repo.ok("restore")


@pytest.mark.parametrize("template", ["token={} next", "token: `{}` next"])
def test_a_long_labelled_value_is_hidden_whole(template):
    assert redact(template.format("7c1e" * 200)) == template.format("[redacted]")


@pytest.mark.parametrize(
    "line",
    ["DB\xa0password:\xa0X", "mot de passe\u202f: X", "密码：\u3000X", "\x1b[1mpassword:\x1b[0m \x1b[32mX\x1b[0m"],
)
def test_pasted_spaces_and_colour_codes_do_not_part_a_label_from_its_value(line):
    assert redact(line.replace("X", "Harbour42!")) == line.replace("X", "[redacted]")


@pytest.mark.parametrize(
    "line",
    ["openssl pkcs12 -passin pass:X", "htpasswd -Bb users admin X", "keytool -storepass X", "The creds are admin:X"],
)
def test_a_password_among_a_tools_arguments_or_after_its_user_is_hidden(line):
    assert redact(line.replace("X", "Harbour42")) == line.replace("X", "[redacted]")
