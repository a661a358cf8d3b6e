"""A crawl's tables in the job store."""

SCHEMA = """
CREATE TABLE IF NOT EXISTS urls (
    id INTEGER PRIMARY KEY ON CONFLICT REPLACE, url TEXT, depth INTEGER, role TEXT, trusted INTEGER,
    redirects INTEGER, calendar_steps INTEGER,
    result TEXT, status INTEGER, type TEXT, size INTEGER, title TEXT, redirect TEXT,
    reason TEXT, bounded INTEGER, same_as TEXT, mark TEXT
);
CREATE INDEX IF NOT EXISTS variants ON urls (same_as) WHERE same_as != '';
CREATE TABLE IF NOT EXISTS links (
    source INTEGER, target INTEGER, via TEXT, text TEXT,
    PRIMARY KEY (source, target) ON CONFLICT IGNORE
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS links_to ON links (target);
CREATE TABLE IF NOT EXISTS texts (
    page INTEGER, text TEXT, hidden_because TEXT, selector TEXT
);
CREATE INDEX IF NOT EXISTS hidden_texts ON texts (text) WHERE hidden_because != '';
CREATE TABLE IF NOT EXISTS records (page INTEGER, record TEXT);
CREATE TABLE IF NOT EXISTS screens (page INTEGER PRIMARY KEY ON CONFLICT REPLACE, screen BLOB);
CREATE TABLE IF NOT EXISTS anchors (
    page INTEGER PRIMARY KEY ON CONFLICT REPLACE, ids TEXT, is_sure INTEGER
);
CREATE TABLE IF NOT EXISTS fragments (source INTEGER, target INTEGER, names TEXT);
CREATE TABLE IF NOT EXISTS findings (
    kind TEXT, subject TEXT, detail TEXT, key TEXT, file TEXT,
    page TEXT, text TEXT, link TEXT, selector TEXT
);
CREATE INDEX IF NOT EXISTS findings_of ON findings (kind, subject);
CREATE TABLE IF NOT EXISTS pictures (finding TEXT PRIMARY KEY ON CONFLICT IGNORE, picture BLOB);
"""
