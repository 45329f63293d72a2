"""One small chat that yields every kind of item."""

CHATTER = "\n\nI hope this helps, and feel free to come back whenever you have other questions about any of it."

BAKERY = (
    "I am building an orders service for a bakery with three shops. Which database should I use?",
    "There are two options:\n\n1. MongoDB: flexible documents\n2. PostgreSQL: strict tables\n\nWhich do you prefer?",
    "The second one, because payments need transactions.",
    f"Good choice. PostgreSQL 16 listens on port 5432, and the service reads DATABASE_URL.{CHATTER}",
    "Always answer in British English.\n\nLet's use Celery instead of cron.",
    "Here is worker.py:\n\n```python\ndef send_invoice(order):\n    mailer.deliver(order.email, order.pdf)\n```",
    "Why does the mailer time out after 30 seconds?",
    "Try raising SMTP_TIMEOUT to 60.",
    "I tried raising SMTP_TIMEOUT on the mailer and it didn't work.",
    "The cause is that the host blocks port 25. Want me to move the mailer to port 587?",
    "Yes, but keep the old sender address.",
    f"The mailer now uses port 587, as config/mail.toml sets for the bakery's orders service.{CHATTER}",
    "We haven't decided on the refund policy for cakes.\n\nWrite the nightly report next.",
)
