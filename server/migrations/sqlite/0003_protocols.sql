-- The server's own list says which protocols there are. SQLite drops a CHECK only with its table.
CREATE TABLE new_submissions (
    id INTEGER PRIMARY KEY,
    token TEXT NOT NULL UNIQUE,
    api TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'queued' CHECK (status IN ('queued', 'running', 'done')),
    size BIGINT NOT NULL DEFAULT 2,
    tries BIGINT NOT NULL DEFAULT 0,
    free_at BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    finished_at BIGINT,
    callback_url TEXT,
    callback_tries BIGINT NOT NULL DEFAULT 0,
    callback_at BIGINT NOT NULL DEFAULT 0,
    result TEXT,
    request TEXT NOT NULL,
    CHECK ((status = 'done') = (result IS NOT NULL))
);
INSERT INTO new_submissions
    SELECT id, token, api, status, size, tries, free_at, created_at, finished_at,
           callback_url, callback_tries, callback_at, result, request
    FROM submissions;
DROP TABLE submissions;
ALTER TABLE new_submissions RENAME TO submissions;

CREATE INDEX submissions_unfinished ON submissions (id, size, tries, free_at, status)
    WHERE status <> 'done';
CREATE INDEX submissions_finished ON submissions (finished_at);
CREATE INDEX submissions_callbacks ON submissions (callback_at) WHERE callback_url IS NOT NULL;
