-- The server's own list says which protocols there are.
ALTER TABLE submissions DROP CONSTRAINT submissions_api_check;
