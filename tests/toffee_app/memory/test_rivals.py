import pytest

from toffee_app.memory.rivals import claim_of, clash


@pytest.mark.parametrize(
    ("earlier", "later", "verdict"),
    [
        ("Use MongoDB for storage", "Use PostgreSQL instead of MongoDB for storage", "replaces"),
        ("Use Postgres", "Actually, let's go with SQLite", "replaces"),
        ("Use Redis for the session cache", "Use Memcached for the session cache", "replaces"),
        ("Use Terraform", "Switch from Terraform to Pulumi", "replaces"),
        ("Use Kafka instead of Redis", "Use Redis instead of Kafka", "replaces"),
        ("Never use emoji", "Use emoji", "replaces"),
        ("Use emoji", "Don't use emoji", "replaces"),
        ("The limit is 10", "The limit is 20", "replaces"),
        ("We deploy to eu-west-1", "We deploy to us-east-2", "replaces"),
        ("We run Python 3.11", "We run Python 3.12", "replaces"),
        ("Wir nehmen MongoDB", "Wir nehmen PostgreSQL statt MongoDB", "replaces"),
        ("Use Django, PostgreSQL and Celery on Hetzner", "Use MySQL instead of PostgreSQL", "conflicts"),
        ("Use MongoDB for the ledger database", "Use PostgreSQL instead of MongoDB", "replaces"),
        ("Use MongoDB and keep nightly backups", "Use PostgreSQL instead of MongoDB", "conflicts"),
        ("Use MongoDB for the audit log", "Use PostgreSQL instead of MongoDB for invoices", "conflicts"),
        ("Use Postgres", "Use SQLite", "conflicts"),
        ("Send reminders by SMS", "We'll use email for reminders", "conflicts"),
        ("Use Disqus for comments", "Use Giscus for comments", "conflicts"),
        ("Use Postgres for orders", "Use Kafka for orders", None),
        ("Use Disqus for comments", "Use Plausible for statistics", None),
        ("Let's go with Hugo", "I ported the blog to Astro", "replaces"),
        ("Give quantities in cups", "Give quantities in grams", "replaces"),
        ("The site supports French", "The site supports German", "conflicts"),
        ("Use Heroku", "Switching to Hetzner, the bill is too high", "replaces"),
        ("The venue is Rudding Park", "The venue is Middlethorpe Hall", "conflicts"),
        ("The trial lasts for 14 days on the basic plan", "The trial lasts 1000 days", "conflicts"),
        ("Use Postgres for orders", "Use SQLite for the tests", None),
        ("Uploads use drag-and-drop zones", "Upload zones accept photos", None),
        ("The shop is built with Next.js", "The retry count in till.ts is now 4", None),
        ("Menus use a light theme, not dark", "Menus list dark rye loaves and seeded rolls", None),
        ("Menus use a light theme, not dark", "Menus get a dark theme at night", "conflicts"),
        ("Keep orders in Postgres, not MongoDB", "Orders go to a sharded MongoDB cluster abroad", "conflicts"),
        ("Bread and cakes have separate order forms", "One basket replaces the bread and cake forms", "conflicts"),
        ("Use Postgres", "Also use SQLite", None),
        ("Use Postgres", "Use Redis", None),
        ("The brand colour is green", "Remove the green badges", None),
        ("Use a short section title", "Those are headers in the page, not page titles", None),
        ("Capture settings come first", "The capture settings get a switch", None),
        ("Use Postgres", "Let's use PostgreSQL instead of MongoDB", None),
        ("Shelf 1 holds at most 6 crates", "Shelf 2 holds at most 8 crates", None),
        ("Never use emoji", "Do not use emoji in headings", None),
        ("Prices are stored in cents", "Invoices must be kept for ten years", None),
    ],
)
def test_how_a_later_statement_bears_on_an_earlier_one(earlier, later, verdict):
    assert clash(claim_of(earlier), claim_of(later)) == verdict
