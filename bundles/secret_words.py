"""The words that tell a secret from its look-alikes. Data only."""

# Parts of a lower-cased value that show it to be a stand-in.
PLACEHOLDER = (
    r"\$\{|\$\(|\{\{|#\{|%\(|^\$[a-z_:]+$|^(%|__|@@)[a-z].*\1$|^%[sv]$|^\$\d$|^\{.*\}$|^<.*>$|^\[.*\]$"
    r"|\{[a-z_][\w.]*\}|\*\*\*|\.\.\.|…|•"
    r"|(?<![a-z0-9])x{3,}(?![a-z0-9])|(?<![a-z0-9])your"
    r"|(?:^|[ _-])(?:here|aqui|aquí|ici|hier|example|dummy|redacted)(?:$|[ _-])"
    r"|placeholder|change[_-]?(?:me|this|it)|replace[ _-]?(?:me|with|this)|^(?:insert|enter|paste|put)[ _-]"
    r"|^(?:env|file|vault|secrets?|ssm|keyring|ref\+\w+):[a-z/_~.]|^@\w+\.\w+\("
    r"|^(?:required|nullable|sometimes)\|"
    r"|^(?:tu|su|votre|ton|dein|ihr|sua|seu|tua)[ _-]|你的|您的|ваш|あなたの"
    r"|^(?:(?:my|the|a|new|old|db|user|some)[ _-]?)?(?:pass(?:word|wd)?|pwd|secret(?:[_-]?key)?|token|api[ _-]?key)$"
)

# "Password" in other languages, without the endings that it takes.
PASSWORD_WORDS = (
    "passwort", "kennwort", "contraseña", "contrasena", "mot de passe", "senha", "palavra-passe", "wachtwoord", "hasło",
    "heslo", "lozinka", "lösenord", "passord", "adgangskode", "kodeord", "salasana", "jelszó", "şifre", "parola",
    "mật khẩu", "kata sandi", "парол", "密码", "密碼", "口令", "パスワード", "비밀번호", "비번", "암호", "पासवर्ड",
    "รหัสผ่าน", "סיסמ", "كلمة المرور", "كلمة السر", "رمز عبور",
)  # fmt: skip

# Types, keywords, and what people say about a password instead of saying it.
ORDINARY_WORDS = frozenset(
    """
    str string bytes int bool boolean text char varchar any object number none null nil undefined true false yes off
    optional required self this await new input value env include omit same-origin hash bcrypt argon2 sha256 md5 base64
    utf-8 sha-256 sha1 aes-256 oauth2 read write todo empty blank unknown default password secret hidden
    wrong right correct incorrect invalid valid weak strong long short safe secure insecure fine good bad okay gone lost
    set reset unset forgotten stolen broken different same there here simple complex easy public private visible known
    old too not also what that this unique random sent shown kept ready mandatory necessary available case-sensitive
    always never still just only already actually really very quite rather pretty probably definitely obviously now then
    about around under over inside within from with without like part either neither both more less exactly currently
    something nothing anything somewhere plain plaintext clear cleartext case case-insensitive out-of-date being getting
    hashed encrypted lowercase uppercase separate prompt auto inherit
    below above elsewhere literal attached
    written hardcoded read-only unavailable undisclosed enough insufficient identical present absent sensitive temporary
    alphanumeric numeric sufficient important essential crucial vulnerable common longer shorter stronger weaker
    incorrecta correcta segura débil inválida incorreta correta errada fraca forte faux faible oublié perdu expiré bon
    falsch richtig sicher unsicher korrekt weg abgelaufen ungültig sbagliata errata corretta scaduta
    """.split()  # noqa: SIM905
)

# A word before "password" that makes the rest of the sentence likely to be one.
OWNERS = ("my", "our", "the", "mi", "mon", "mein", "minha", "mia", "mijn", "moje", "мой", "admin", "root")

# A word before "pass" that makes it a ticket, or one go through something.
KINDS_OF_PASS = ("rail", "day", "bus", "ski", "season", "boarding", "travel", "first", "second", "forward", "backward")

# A word before "key" or "token" that makes it a credential, and one that makes it harmless.
CREDENTIAL_QUALIFIERS = (
    "api", "access", "auth", "private", "account", "master", "encryption", "signing", "license", "licence", "secret",
    "app", "subscription", "shared", "hmac", "jwt", "aes", "network", "recovery",
)  # fmt: skip
HARMLESS_QUALIFIERS = (
    "public", "pub", "publishable", "site", "primary", "foreign", "cache", "idempotency", "partition", "sort", "row",
    "object", "s3", "storage", "page", "next", "continuation", "by", "com", "mon", "hot", "host",
    "eos", "bos", "pad", "max", "min", "ssh-rsa", "fingerprint", "routing", "dedup", "project", "issue", "i18n",
    "kms", "publickey", "socket",
)  # fmt: skip

# Talk of networks, where a key is chosen as a password is.
NETWORKS = (
    r"(?i)wi-?fi|wlan|wireless|ssid|pre-?shared|router |wpa"
    r"|\bwep\b|vpn|ipsec|isakmp|radius[ -]server|tacacs|key ?(?:content|material)"
)

# A word before "pass" that makes it a password, whatever the value looks like.
OWNERS_OF_PASS = (
    "db", "database", "sql", "pg", "postgres", "mongo", "redis", "rabbit", "rabbitmq", "mqtt", "ldap", "smtp", "imap",
    "mail", "ftp", "ssh", "vpn", "wifi", "proxy", "admin", "root", "user", "login", "auth", "account", "api", "app",
    "key", "store", "default", "master", "sudo", "become", "server", "my",
)  # fmt: skip

# A word before "password" that makes it a switch, a limit or an action.
NOT_A_VALUE = (
    "min", "max", "has", "show", "hide", "require", "requires", "forgot", "forget", "toggle", "remember", "get", "read",
)  # fmt: skip

# A word in a constant's name that makes its value the name of something.
NAMES_OF_NAMES = ("pref", "prefs", "extra", "field", "param", "column", "col", "action", "route", "event", "label")

# A word after "password", "key" or "token" that makes the value something about it.
ATTRIBUTES = (
    r"(?:name|id|file|path|dir|ur[il]|uuid|endpoint|host|arn|ref|len|length|size|min|max|type|kind|field|input|label|hint"
    r"|error|message|msg|text|policy|rule|regex|pattern|format|prefix|suffix|header|hash|hashe[rd]|digest|encoder|scheme"
    r"|algo\w*|method|encryption|version|ttl|timeout|expir\w+|reset|address|contract|mint|count|limit|manager|store"
    r"|provider|selector|char|alias|pair|fingerprint|model|code|vault|ring|public|pub)s?"
)

# The last word of a type's name.
TYPE_WORDS = frozenset(
    """
    string str text char chars byte bytes array buffer blob binary data int integer uint long number float bool boolean
    id uuid json key hash type input field value ref scalar varchar nvarchar password secret token option any
    """.split()  # noqa: SIM905
)

# Lower-case terms whose number is part of the word.
NUMBERED_TERMS = (
    r"(?:u?int|float|double|bytes?|bits?|char|str|string|utf|sha|base|aes|rsa|hs|rs|es|ps|crc|win|[biufx])"
    r"(?:8|16|32|58|64|128|256|384|512|2048|4096)|(?:ed|x|curve)25519|(?:x|pkcs|latin|chacha|poly|secp|cp|iso|rfc)\d+"
    r"|(?:sha|md|argon|pbkdf|blake|oauth|auth|ntlm|ssl|tls|https?|ipv?|web|ec|vec|mat|varchar|log|arg|param|field|input"
    r"|certificate|text|value|item|user|db|host|server|node|python|psycopg|sqlite|boto|mysql|redis|wpa|[svhk])\d"
    r"|(?:postgres|postgresql|java|jdk|node|i|l|a)1\d"
)

# Words that any sentence has and a generated phrase lacks. None is on the BIP-39 list.
FUNCTION_WORDS = frozenset(
    """
    a an the and or but not no of to in on at by for with from as is are was were be been has had it its if so than
    i we he she my our your his her their which who how why would should could does did do these those them some per via
    und der die das ist nicht les des est une pour que los las del por para con una não uma com che non het een van
    """.split()  # noqa: SIM905
)

# Words of a message or a description of a password.
DESCRIBING = (
    r"(?i)\b(?:must|should|shall|cannot|can't|required?|optional|invalid|incorrect|wrong|enter|characters?|chars|least"
    r"|min(?:imum)?|max(?:imum)?|match(?:es)?|too|used|user'?s?|account|login|string|provided?|please|empty|blank"
    r"|hashed|encrypted|stored|database|authenticat\w+|expired?|missing|leave|same as|see|ask)\b"
)

# Words that say what a random string beside them is. The nearest one counts.
SECRET_CUES = (
    r"key|token|secret|passw|passphrase|pwd|credential|cred|bearer|auth|licen[cs]e|cookie|session(?:id)?|hmac|pat\b|webhook|^rand"
    r"|clave|chave|clé|schlüssel|ключ|токен|密钥|令牌|キー|トークン|토큰"
)
HARMLESS_CUES = (
    r"id|ids|uuid|guid|sid|cid|identifier|hash|hashe[sd]|sha\d*|sha\d+sum|md5|md5sum|h1|digest|checksum|integrity|commit"
    r"|etag|fingerprint|thumbprint|nonce|salt|iv|address|addr|wallet|mint|contract|tx|txid|transaction|signature|revision"
    r"|rev|version|ref|trace|cursor|boundary|kid|challenge|state|socket|ciphertext|encrypted|cert|certificate|public|pubkey|pub"
    r"|publishable|site|sitekey|rsa|ed25519|nistp256|dkim1?|verification|class|name|filename|file|folder|image|video|slug"
    r"|playlist|sheet|spreadsheet|document|doc|build|container|alphabet|chars|charset|characters|idempotency|cache"
    r"|primary|gpg|recv|foreign|partition|page|continuation|serial|order|tracking|asset|blob|object"
)
# A build cache's key: words and a digest.
CACHE_KEY = r"(?:[A-Za-z]+\d*-){2,}[0-9a-f]{32,}$"

# What a constructor makes when its hexadecimal argument is an id or a value, and no service's key.
RECORDS = (
    r"(?:user|account|customer|product|item|record|entity|entry|node|tree|block|run|job|task|span|event|message|request"
    r"|ticket|issue|tracer"
    r"|device|model|sample|dataset|database|table|project|avatar|path|error|exception|string|text|bytes|buffer|hex"
    r"|big|number|decimal|bn|oid|bit|data|value|test)s?"
)
# These say how a string is written, not what it is for, so they count only where no other word does.
ENCODING_CUES = r"base64|b64\w*|encoded?|decoded?"
