-- How long it may take, from 0 to 2. Submissions of each size have their own places in a worker.
-- Those that are queued already count as the largest.
ALTER TABLE submissions ADD COLUMN size BIGINT NOT NULL DEFAULT 2;

-- With all that a worker chooses by, as the new column lies behind the long ones.
DROP INDEX submissions_unfinished;
CREATE INDEX submissions_unfinished ON submissions (id, size, tries, free_at, status)
    WHERE status <> 'done';
