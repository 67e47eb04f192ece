-- Format 1. Projects are users' work: a change here needs a new format number, and a step from each older one.
CREATE TABLE project (token TEXT NOT NULL);
CREATE TABLE inputs (path TEXT PRIMARY KEY);
CREATE TABLE labels (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE annotators (name TEXT PRIMARY KEY, role TEXT NOT NULL);

CREATE TABLE videos (
    name TEXT PRIMARY KEY,
    path TEXT NOT NULL,
    start_s REAL NOT NULL,
    frame_rate REAL NOT NULL,
    model TEXT,
    free_track INTEGER NOT NULL
);

CREATE TABLE keyframes (
    id INTEGER PRIMARY KEY,
    video TEXT NOT NULL REFERENCES videos,
    time_s REAL NOT NULL,
    route TEXT NOT NULL,
    people TEXT NOT NULL,
    actions_known INTEGER NOT NULL,
    offer TEXT,
    offered_by TEXT,
    UNIQUE (video, time_s)
);

CREATE TABLE answers (
    revision INTEGER PRIMARY KEY,
    keyframe INTEGER NOT NULL REFERENCES keyframes,
    role TEXT NOT NULL,
    name TEXT NOT NULL REFERENCES annotators,
    people TEXT NOT NULL,
    done INTEGER NOT NULL,
    saved_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX answers_by_keyframe ON answers (keyframe, role);

-- What follows from the answers, in rows so narrow that scanning all of AVA takes milliseconds.
CREATE TABLE states (
    id INTEGER PRIMARY KEY REFERENCES keyframes,
    status TEXT NOT NULL,
    first_done INTEGER NOT NULL DEFAULT 0,
    second_done INTEGER NOT NULL DEFAULT 0,
    alike INTEGER
);
