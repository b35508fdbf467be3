-- Times are milliseconds since 1970, by the database's clock.
CREATE TABLE submissions (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    token TEXT NOT NULL UNIQUE,
    api TEXT NOT NULL CHECK (api IN ('v1', 'judge0')),
    status TEXT NOT NULL DEFAULT 'queued' CHECK (status IN ('queued', 'running', 'done')),
    tries BIGINT NOT NULL DEFAULT 0,
    -- When a worker may take it: the end of its lease, while it runs.
    free_at BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    finished_at BIGINT,
    -- Cleared once it has been called, or given up on.
    callback_url TEXT,
    callback_tries BIGINT NOT NULL DEFAULT 0,
    callback_at BIGINT NOT NULL DEFAULT 0,
    result TEXT,
    request TEXT NOT NULL,
    CHECK ((status = 'done') = (result IS NOT NULL))
);
CREATE INDEX submissions_unfinished ON submissions (id) WHERE status <> 'done';
CREATE INDEX submissions_finished ON submissions (finished_at);
CREATE INDEX submissions_callbacks ON submissions (callback_at) WHERE callback_url IS NOT NULL;

CREATE TABLE workers (
    name TEXT PRIMARY KEY,
    slots BIGINT NOT NULL,
    languages TEXT NOT NULL,
    alive_until BIGINT NOT NULL
);

-- Wakes idle workers, and servers whose clients are waiting.
CREATE FUNCTION announce_submission() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('judge_' || NEW.status, NEW.token);
    RETURN NULL;
END
$$;
CREATE TRIGGER announce AFTER INSERT OR UPDATE OF status ON submissions
    FOR EACH ROW WHEN (NEW.status <> 'running') EXECUTE FUNCTION announce_submission();
