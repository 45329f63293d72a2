"""Every secret here is made up, and put together at run time so that scanners do not take it for a real one."""

import random
import string
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bundles.redact import redact, redact_together

BASE62 = string.ascii_letters + string.digits


def noise(length, alphabet=BASE62, seed=0):
    return "".join(random.Random(f"{length} {seed}").choices(alphabet, k=length))


def tokens(seed=0):
    def body(length, alphabet=BASE62):
        return noise(length, alphabet, seed)

    return [
        ("openai-key", "sk-" + body(48)),
        ("openai-key", "sk-" + "proj-" + body(120, BASE62 + "_-")),
        ("openai-key", "sk-" + "or-v1-" + body(64, "0123456789abcdef")),
        ("anthropic-key", "sk-" + "ant-api03-" + body(93, BASE62 + "_-") + "AA"),
        ("google-key", "AI" + "za" + body(35, BASE62 + "_-")),
        ("google-token", "ya" + "29." + body(90, BASE62 + "_-")),
        ("google-token", "GOC" + "SPX-" + body(28)),
        ("aws-key", "AK" + "IA" + body(16, string.ascii_uppercase + "234567")),
        ("github-token", "gh" + "p_" + body(36)),
        ("github-token", "github" + "_pat_" + body(22) + "_" + body(59)),
        ("gitlab-token", "gl" + "pat-" + body(20)),
        ("slack-token", "xo" + "xb-" + body(12, string.digits) + "-" + body(24)),
        ("stripe-key", "sk" + "_live_" + body(24)),
        ("huggingface-token", "hf" + "_" + body(34, string.ascii_letters)),
        ("npm-token", "npm" + "_" + body(36)),
        ("pypi-token", "pypi" + "-AgEIcHlwaS5vcmc" + body(70)),
        ("sendgrid-key", "SG" + "." + body(22) + "." + body(43)),
        ("api-key", "gsk" + "_" + body(52)),
        ("api-key", "xai" + "-" + body(80)),
        ("token", "dop" + "_v1_" + body(64, "0123456789abcdef")),
        ("jwt", "ey" + "JhbGciOiJIUzI1NiJ9." + "ey" + "J" + body(40) + "." + body(43, BASE62 + "_-")),
    ]


@pytest.mark.parametrize(("kind", "token"), tokens(), ids=[kind for kind, _ in tokens()])
@pytest.mark.parametrize("place", ["{}", "Use `{}`.", 'API_KEY="{}"', "密钥是{}，谢谢", '"line\\n{}\\n"', "İİİ {}"])
def test_a_token_is_known_by_its_shape(kind, token, place):
    assert redact(place.format(token)) == (place.format(f"[REDACTED:{kind}]"), [kind])


PASSWORD_PLACES = [
    "DB_PASSWORD=§",
    "export PGPASSWORD='§'",
    "DB_PASS=§\r\nDB_HOST=db",
    "  - MYSQL_ROOT_PASSWORD=§",
    "JWT_SECRET=§",
    "SECRET_KEY = '§'",
    'password = "§"',
    "password = §",
    "spring.datasource.password=§",
    'password: str = "§"',
    'const dbPassword: string = "§";',
    'password := "§"',
    "'password' => '§',",
    '{"user": "ann", "password": "§"}',
    '{\\"password\\": \\"§\\"}',
    "db:\n  password: §\n  port: 5432",
    "- name: DB_PASSWORD\n  value: §\n",
    'connect(host="db", password="§")',
    'app.config["SECRET_KEY"] = "§"',
    "define('DB_PASSWORD', '§');",
    'os.getenv("DB_PASSWORD", "§")',
    'process.env.JWT_SECRET || "§"',
    'source.setPassword("§");',
    'if password == "§":',
    "<password>§</password>",
    "Server=db;User Id=sa;Password=§;Encrypt=true",
    "postgres://app:§@db.internal:5432/shop",
    "redis://:§@cache:6379",
    "curl -s -u admin:§ https://example.com",
    "mysql -u root -p§ shop",
    "sshpass -p '§' ssh host",
    "tool --password § --verbose",
    "CREATE USER app IDENTIFIED BY '§';",
    "ALTER ROLE app WITH PASSWORD '§';",
    "requests.get(url, auth=('ann', '§'))",
    "**Password:** §",
    "Password: `§`",
    "my password is §",
    "the password I use is §",
    "user is ann and pass is §",
    "Password:\n§\nHost: db",
    "My password is §, and it fails.",
    "The password for the staging database is §.",
    "I changed the password to § yesterday",
    "log in as admin with password § please",
    "mi contraseña es §",
    "mon mot de passe est §",
    "mon mot de passe : §",
    "Mein Passwort lautet §",
    "minha senha é §",
    "la mia password è §",
    "mijn wachtwoord is §",
    "moje hasło to §",
    "şifrem §",
    "мой пароль §",
    "Пароль от базы: §",
    "我的密码是§，请帮我",
    "パスワードは§です",
    "비밀번호는 §입니다",
    "मेरा पासवर्ड § है",
    "كلمة المرور هي §",
    "mật khẩu của tôi là §",
]


@pytest.mark.parametrize("place", PASSWORD_PLACES)
def test_a_password_is_known_by_its_place(place):
    for password in ("hunter" + "2", "Tr0ub4" + "dor&3", "S3cr3t" + "!Pass", "p@ss" + "W0rd_9", "Summer" + "2031!"):
        clean, kinds = redact(place.replace("§", password))
        assert len(kinds) == 1, password
        assert clean == place.replace("§", f"[REDACTED:{kinds[0]}]")


@pytest.mark.parametrize(
    ("place", "secret"),
    [
        ("POSTGRES_PASSWORD=§", "swordfish"),
        ("JWT_SECRET=§", "super_secret_value"),
        ("DB_PASSWORD=§", "CorrectHorseBattery"),
        ("DB_PASSWORD=§", "Xk9(mP2" + "]vL#q"),
        ("DB_PASSWORD=§", "$2fast" + "4You"),
        ("  password: §", "swordfish"),
        ("password: §", "123456"),
        ("my password is §.", "swordfish"),
        ("the password is §", "swordfish"),
        ("my password is § by the way", "blue_sky"),
        ("API_TOKEN=§", "myverysecretvalue"),
        ("mongodb://app:§@db/shop", "p%40ss/" + "w0rd"),
        ("SECRET_KEY = '§'", "a(8x)&$(k#2p%(z=9" + "@w!xq_3m*v1^b7"),
        ("I was given the app password § but it fails", "yrkx eiag " + "avvo fcrx"),
        ("my password is §", "correct-horse-battery-staple"),
        ("the db password is §, by the way", "correct-horse-battery"),
        ('passphrase = "§"', "correct horse battery staple"),
        ('password = "§"', "it\\'s\\\"9"),
        ("aws_secret_access_key = §", noise(18) + "/" + noise(10) + "+" + noise(10, seed=1)),
        ("my api key is §", noise(32, "0123456789abcdef")),
        ("X-Api-Key: §", noise(32)),
        ("https://example.com/v1?q=rain&api_key=§&units=si", noise(32, "0123456789abcdef")),
        ("AZURE_OPENAI_KEY=§", noise(32, "0123456789abcdef")),
        ('"refresh_token": "§"', noise(40)),
        ("Authorization: Bearer §", noise(40)),
        ("Authorization: Basic §", "YW5uOmh1" + "bnRlcjI="),
        ("AccountName=files;AccountKey=§;Suffix=x", noise(86, BASE62 + "+/") + "=="),
        ("https://hooks.slack.com/services/§", "T0" + "12345678/B012345678/" + noise(24)),
        ("https://api.telegram.org/bot123456789:§/getMe", "AA" + noise(33)),
        ("Cookie: sessionid=§; theme=dark", noise(32)),
    ],
)
def test_other_secrets(place, secret):
    clean, kinds = redact(place.replace("§", secret))
    assert len(kinds) == 1
    assert clean == place.replace("§", f"[REDACTED:{kinds[0]}]")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\\n", "\n    ", " "])
@pytest.mark.parametrize("whole", [True, False])
def test_a_private_key_goes_even_when_it_was_cut_off(newline, whole):
    lines = ["-----BEGIN RSA " + "PRIVATE KEY-----", noise(64), noise(64, seed=1)]
    if whole:
        lines += ["Ab==", "-----END RSA " + "PRIVATE KEY-----"]
    assert redact(f"Here:\n{newline.join(lines)}\nWhy?") == ("Here:\n[REDACTED:private-key]\nWhy?", ["private-key"])


@pytest.mark.parametrize(
    "text",
    [
        'password = request.form["password"]',
        "password = request.POST.get('password1')",
        "password = form.password2.data",
        "password = password1",
        "token: str",
        "password: string;",
        "    password: SecretStr",
        "    password: Optional[str] = None",
        "password = None",
        'password = ""',
        "self.password = password",
        "connect(user=user, password=db_password)",
        "connect(\n    password=pwd\n)",
        "  password: hashedPassword",
        "password: req.body.password,",
        "password = await bcrypt.hash(raw, 10)",
        "password = models.CharField(max_length=128)",
        "password VARCHAR(255) NOT NULL",
        "SECRET_KEY = os.environ['SECRET_KEY']",
        "apiKey: process.env.OPENAI_API_KEY",
        'api_key = os.getenv("OPENAI_API_KEY")',
        "DB_PASSWORD=${DB_PASSWORD}",
        "DB_PASSWORD=$DB_PASSWORD",
        "password: ${{ secrets.DB_PASSWORD }}",
        'password: "{{ vault_password }}"',
        "PASSWORD=<your password>",
        'API_KEY = "YOUR_API_KEY"',
        "API_KEY=your-api-key-here",
        "OPENAI_API_KEY=sk-" + "x" * 48,
        "OPENAI_API_KEY=sk-...",
        "password = '********'",
        "PASSWORD_FILE=/run/secrets/db",
        "PWD=/home/ann/shop",
        "postgres://user:password@localhost/db",
        "postgres://{user}:{password}@{host}/db",
        "http://localhost:3000/@scope/name",
        "ssh://git@example.com:22/shop.git",
        "Authorization: Bearer ${token}",
        'headers = {"Authorization": "Bearer " + token}',
        'fields = ["password", "email"]',
        'fields = ["password1", "password2"]',
        '{"password": "Password is required"}',
        '<input type="password" name="password2">',
        'password = input("Password: ")',
        'print("Your password: " + password + " is set")',
        "max_tokens=4096",
        'pad_token = "<|endoftext|>"',
        'key = "user:1234:profile"',
        'public_key = "' + noise(40) + '"',
        "commit " + noise(40, "0123456789abcdef"),
        "class='sk-fading-circle-animation-delay'",
        "risk-" + noise(20),
        "My password is wrong.",
        "my password is expired",
        "my password is always rejected",
        "The password is out-of-date.",
        "Send the password to support.",
        "pwd: /c/Users/Ann",
        "auth: 'jwt'",
        "private_key: Ed25519PrivateKey",
        "https://example.com:8443/a/b@2x.png",
        "The password is stored in the vault.",
        "The password is 8-64 characters long.",
        "The password is SHA-256 hashed.",
        "Password: must be at least 8 characters",
        "The secret is patience.",
        "The key is to start small.",
        "pass 100000 rows to the function",
        "the JR Pass is $330 each",
        "my ski pass is 2024/25 only",
        "the monthly pass is €49.50",
        "PASS: test_login_2",
        "密码是错误的",
        "mysql -u root -p shop",
        "docker run mysql -p 3306:3306",
        "-----BEGIN " + "PRIVATE KEY-----\n...\n-----END " + "PRIVATE KEY-----",
    ],
)
def test_ordinary_text_stays_exact(text):
    assert redact(text) == (text, [])


@pytest.mark.parametrize(
    "place",
    [
        "new Sequelize('shop', 'app', '§')",
        "Camera('192.168.1.20', 80, 'viewer', '§')",
        "new wpdb('wp_ro', '§', 'shop')",
        'reader.decrypt("§")',
        'Algorithm.HMAC256("§")',
        'var jwtKey = []byte("§")',
        "signtool sign /f cert.pfx /p § app.exe",
        "tool --password \\\n  § --host db",
        'echo "§" > /root/.vault_pass',
        "echo -n '§' | base64",
        'sudo -S apt update <<< "§"',
        "ann:§@ftp.example.com",
        "U/P: admin/§",
        "Key Content            : §",
        "tacacs-server key §",
        "security.credentials=§",
        "<name>db.password</name>\n<value>§</value>",
        "- key: JWT_SECRET\n  sync: false\n  value: §",
        "passwords:\n  reader: §",
        'resource "vault_secret" "db" {\n  name  = "db"\n  value = "§"\n}',
        "The password was reset.\nNew value: §",
        "user: ann\npass - §",
        "I set the password as § during install",
        "salasana: §",
        "с паролем § не пускает",
        "wifi密码改成了§",
        "java -jar loader.jar db01.example.com 5432 loader §",
        "node seed.js ann@example.com §",
        "bin/console user:create ann § --admin",
        "- name: DB_PASSWORD\n  value: >-\n    §",
        "The password is below.\n\n```\n§\n```",
    ],
)
def test_a_hint_is_enough_for_what_looks_like_a_password(place):
    for password in ("Maple" + "canyon4471", "otter_" + "5120Q", "wTkm" + "M7JefOVa"):
        clean, kinds = redact(place.replace("§", password))
        assert len(kinds) == 1, password
        assert clean == place.replace("§", f"[REDACTED:{kinds[0]}]")


@pytest.mark.parametrize(
    "place",
    [
        'hmac.New(sha256.New, []byte("§"))',
        "crypto.createHmac('sha256', '§')",
        'key = bytes.fromhex("§")',
        "nuget push a.nupkg -k § -s nuget.org",
        "Secret Key [§]:",
        'api_keys = {\n    "maps": "§",\n}',
        "cookies.set('sid', '§')",
        "rtmp://live.example.com/app/§",
        'APPID = "§"  # weather api key',
        "I got §, and put it in NEXTAUTH_SECRET",
        'weather = Weather("§")',
        'metrics.init("§", { debug: true })',
        'weather_api = "§"',
        "tracker login §",
        "curl -u §:X https://example.com/tickets",
        "I signed up and got § but every call gives 401",
    ],
)
def test_hexadecimal_goes_where_a_key_is_expected(place):
    clean, kinds = redact(place.replace("§", noise(32, "0123456789abcdef")))
    assert len(kinds) == 1
    assert clean == place.replace("§", f"[REDACTED:{kinds[0]}]")


def test_a_word_and_a_year_is_a_password_by_its_place_and_not_by_the_topic():
    assert redact("Camera('10.0.0.9', 'viewer', 'Summer2031')")[1] == ["password"]
    assert redact("wifi drops since Update2031")[1] == []


def test_every_key_of_a_list_goes():
    first, second = (noise(32, "0123456789abcdef", seed) for seed in range(2))
    assert redact(f"api_keys:\n  - {first}\n  - {second}")[0] == "api_keys:" + "\n  - [REDACTED:token]" * 2


def test_a_key_in_many_groups_goes_whole():
    key = " ".join(noise(4, seed=seed) for seed in range(12))
    assert redact(f"Recovery key: {key}")[0] == "Recovery key: [REDACTED:api-key]"


@pytest.mark.parametrize(
    "text",
    [
        'password: "__DB_PASSWORD__"',
        "password: vault:secret/data/db#password",
        "GITHUB_TOKEN=ghp_...",
        '"password": "Passwort"',
        "host, user, pwd = 'db01', 'app', getpass()",
        'secret = client.get_secret("prod-db-2024")',
        "mysqldump -u root -p wordpress2023 > backup.sql",
        "passwd deploy01",
        "password, smtp host port user",
        "dir /p C:\\Users2",
        'db.query("users", "created2024Q1")',
        'encrypt("Hello123World")',
        'print("Hello2025!")',
        'key = "ORDER#2024a"',
        'secret = load()\nrun("job42alpha")',
        "images/hero1920x1080@2x.png",
        "Login fails on iPhone15Pro only",
        "Sharing a password is commonplace.",
        "The state in this MDP is $s_1$",
        "`28c2d310d6` auth: fix a leak",
        "code_challenge=" + noise(43),
        "recovery: rank read real redo ref regex reload remap rename repeat report reset",
    ],
)
def test_a_hint_is_not_enough_for_what_has_another_reading(text):
    assert redact(text) == (text, [])


def test_a_password_repeated_in_another_turn_goes_too():
    password = "Tr0ub4" + "dor&3"
    texts, kinds = redact_together([f"my password is {password}", f"Quote it: '{password}'", "Thanks"])
    assert texts == ["my password is [REDACTED:password]", "Quote it: '[REDACTED:password]'", "Thanks"]
    assert kinds == ["password", "password"]


def test_a_password_that_is_a_word_is_left_where_it_is_a_word():
    assert redact("DB_PASSWORD=postgres\nimage: postgres")[0] == "DB_PASSWORD=[REDACTED:password]\nimage: postgres"


@given(st.text(), st.text(), st.integers(), st.data())
def test_no_planted_token_survives(before, after, seed, data):
    _, token = data.draw(st.sampled_from(tokens(seed)))
    clean, kinds = redact(f"{before} {token} {after}")
    assert kinds
    assert not any(token[start : start + 12] in clean for start in range(len(token) - 11))


@given(st.text(), st.text(), st.integers(), st.sampled_from(PASSWORD_PLACES))
def test_no_planted_password_survives(before, after, seed, place):
    password = noise(6, seed=seed) + "7" + noise(7, BASE62 + "!%_-", seed) + "q"
    assert password not in redact(f"{before}\n{place.replace('§', password)}\n{after}")[0]


FRAGMENTS = [
    *PASSWORD_PLACES,
    *(token for _, token in tokens()),
    "password",
    "token=",
    '"',
    " ",
    "\n",
    "[REDACTED:token]",
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=8))
def test_redacting_twice_changes_nothing(fragments):
    once, _ = redact("".join(fragments).replace("§", "hunter" + "22"))
    assert redact(once) == (once, [])


def test_redaction_needs_only_the_standard_library():
    program = "import sys; seen = set(sys.modules); import bundles.redact; print(*set(sys.modules) - seen)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names == {"bundles"}


@pytest.mark.parametrize("text", ["User is bob. Pass is hunter22x", "the wifi Pass is hunter22x"])
def test_a_capital_does_not_make_a_pass_a_ticket(text):
    assert redact(text)[0] == text.replace("hunter22x", "[REDACTED:password]")
