-- How long it may take, from 0 to 2. Submissions of each size have their own places in a worker.
-- Those that are queued already count as the largest.
ALTER TABLE submissions ADD COLUMN size BIGINT NOT NULL DEFAULT 2;
