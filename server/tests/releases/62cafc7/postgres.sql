SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE FUNCTION public.announce_submission() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM pg_notify('judge_' || NEW.status, NEW.token);
    RETURN NULL;
END
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);
CREATE TABLE public.submissions (
    id bigint NOT NULL,
    token text NOT NULL,
    api text NOT NULL,
    status text DEFAULT 'queued'::text NOT NULL,
    tries bigint DEFAULT 0 NOT NULL,
    free_at bigint DEFAULT 0 NOT NULL,
    created_at bigint NOT NULL,
    finished_at bigint,
    callback_url text,
    callback_tries bigint DEFAULT 0 NOT NULL,
    callback_at bigint DEFAULT 0 NOT NULL,
    result text,
    request text NOT NULL,
    CONSTRAINT submissions_api_check CHECK ((api = ANY (ARRAY['v1'::text, 'judge0'::text]))),
    CONSTRAINT submissions_check CHECK (((status = 'done'::text) = (result IS NOT NULL))),
    CONSTRAINT submissions_status_check CHECK ((status = ANY (ARRAY['queued'::text, 'running'::text, 'done'::text])))
);
ALTER TABLE public.submissions ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.submissions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.workers (
    name text NOT NULL,
    slots bigint NOT NULL,
    languages text NOT NULL,
    alive_until bigint NOT NULL
);
INSERT INTO public._sqlx_migrations VALUES (1, 'submissions', '2026-12-30 00:11:59.371011+00', true, '\x27010eddf8c79a165d3fa4495d27a4a039bb61000cfe1cf4ff3437f79711f4520e061e2259d9a9b4e52a427f2ce4c52d', 52535435);
INSERT INTO public.submissions OVERRIDING SYSTEM VALUE VALUES (1, '88b407ac-d11b-4aed-b3f8-46a4a736e522', 'v1', 'done', 1, 1798589521509, 1798589519483, 1798589519582, NULL, 0, 0, '{"id":"right","verdict":"AC","score":100.0,"language":"c","source_bytes":138,"time_limit_ms":2000.0,"memory_limit_kib":262144,"cases":[{"name":"1","verdict":"AC","score":100.0,"message":"","cpu_ms":0.399,"wall_ms":0.63,"memory_kib":656,"cached":false},{"name":"2","verdict":"AC","score":100.0,"message":"","cpu_ms":0.332,"wall_ms":0.394,"memory_kib":656,"cached":false,"stdout":"2\n","stderr":"","exit_code":0,"signal":null}]}', '{"id": "right", "language": "c", "source": "#include <stdio.h>\n#include <unistd.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); if (a == 7) sleep(2); printf(\"%d\\n\", a + b); } // \u00e9", "cases": [{"input": "20 22", "expected": "42"}, {"input": "1 1"}]}');
INSERT INTO public.submissions OVERRIDING SYSTEM VALUE VALUES (2, '362dad7e-7951-41ab-97d1-5ee0d19e84a1', 'v1', 'done', 1, 1798589521629, 1798589519607, 1798589519701, NULL, 0, 0, '{"id":{"wrong":[1]},"verdict":"WA","score":50.0,"language":"c","source_bytes":138,"time_limit_ms":2000.0,"memory_limit_kib":262144,"cases":[{"name":"1","verdict":"WA","score":0.0,"message":"line 1, column 1: expected ''4'', found ''3''","cpu_ms":0.555,"wall_ms":5.719,"memory_kib":656,"cached":false,"details":{"expected_start":"4","input_start":"1 2","output_start":"3","stderr":""},"evidence":{"diff":{"rows":[{"line":1,"mark":[0,1],"side":"expected","text":"4"},{"line":1,"mark":[0,1],"side":"found","text":"3"}]}}},{"name":"2","verdict":"AC","score":100.0,"message":"","cpu_ms":0.467,"wall_ms":0.56,"memory_kib":656,"cached":false,"stdout":"2\n","stderr":"","exit_code":0,"signal":null}]}', '{"id": {"wrong": [1]}, "language": "c", "source": "#include <stdio.h>\n#include <unistd.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); if (a == 7) sleep(2); printf(\"%d\\n\", a + b); } // \u00e9", "cases": [{"input": "1 2", "expected": "4"}, {"input": "1 1"}]}');
INSERT INTO public.submissions OVERRIDING SYSTEM VALUE VALUES (3, 'f8001bba-c0e5-4a1a-838e-cc584aa639ca', 'v1', 'done', 1, 1798589521715, 1798589519712, 1798589519720, NULL, 0, 0, '{"id":null,"verdict":"CE","score":0.0,"message":"main.c:1:1: error: expected identifier or ‘(’ at end of input\n    1 | (\n      | ^","language":"c","source_bytes":1,"time_limit_ms":2000.0,"memory_limit_kib":262144,"cases":[]}', '{"language": "c", "source": "(", "cases": [{}]}');
INSERT INTO public.submissions OVERRIDING SYSTEM VALUE VALUES (4, 'e4b2e81a-7cae-49af-8d00-f3da592500ea', 'judge0', 'done', 1, 1798589521736, 1798589519732, 1798589519770, NULL, 0, 0, '{"status_id":3,"stdout":"NDIK","stderr":null,"compile_output":null,"message":null,"exit_code":0,"exit_signal":null,"time":"0.001","wall_time":"0.001","memory":656}', '{"source_code":"I2luY2x1ZGUgPHN0ZGlvLmg+CiNpbmNsdWRlIDx1bmlzdGQuaD4KaW50IG1haW4oKSB7IGludCBhLCBiOyBzY2FuZigiJWQgJWQiLCAmYSwgJmIpOyBpZiAoYSA9PSA3KSBzbGVlcCgyKTsgcHJpbnRmKCIlZFxuIiwgYSArIGIpOyB9IC8vIMOp","language_id":50,"stdin":"MjAgMjI=","expected_output":"NDI=","additional_files":null,"cpu_time_limit":5.0,"wall_time_limit":10.0,"memory_limit":128000,"max_file_size":1024,"callback_url":null}');
INSERT INTO public.submissions OVERRIDING SYSTEM VALUE VALUES (5, 'c83bca9f-0dc0-41c2-bc8d-cb342deb5214', 'v1', 'running', 1, 1798589521777, 1798589519776, NULL, NULL, 0, 0, NULL, '{"id": "running", "language": "c", "source": "#include <stdio.h>\n#include <unistd.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); if (a == 7) sleep(2); printf(\"%d\\n\", a + b); } // \u00e9", "cases": [{"input": "7 1", "expected": "8"}, {"input": "1 1"}]}');
INSERT INTO public.submissions OVERRIDING SYSTEM VALUE VALUES (6, '2eccd0ea-142e-45c3-ba03-6cd2f0ea204a', 'v1', 'queued', 0, 0, 1798589519789, NULL, NULL, 0, 0, NULL, '{"id": "queued", "language": "c", "source": "#include <stdio.h>\n#include <unistd.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); if (a == 7) sleep(2); printf(\"%d\\n\", a + b); } // \u00e9", "cases": [{"input": "2 3", "expected": "5"}, {"input": "1 1"}]}');
INSERT INTO public.submissions OVERRIDING SYSTEM VALUE VALUES (7, 'a588068b-e09e-40c3-85f7-03ec19147dc8', 'judge0', 'queued', 0, 0, 1798589519798, NULL, NULL, 0, 0, NULL, '{"source_code":"I2luY2x1ZGUgPHN0ZGlvLmg+CiNpbmNsdWRlIDx1bmlzdGQuaD4KaW50IG1haW4oKSB7IGludCBhLCBiOyBzY2FuZigiJWQgJWQiLCAmYSwgJmIpOyBpZiAoYSA9PSA3KSBzbGVlcCgyKTsgcHJpbnRmKCIlZFxuIiwgYSArIGIpOyB9IC8vIMOp","language_id":50,"stdin":"MjAgMjI=","expected_output":"NDI=","additional_files":null,"cpu_time_limit":5.0,"wall_time_limit":10.0,"memory_limit":128000,"max_file_size":1024,"callback_url":null}');
INSERT INTO public.workers VALUES ('dea84920-d10e-4960-a72e-a5d04245edff', 1, '[{"name":"c","version":"gcc (Debian 12.2.0-14+deb12u1) 12.2.0"},{"name":"cpp","version":"g++ (Debian 12.2.0-14+deb12u1) 12.2.0"},{"name":"rust","version":"rustc 1.95.0 (59807616e 2026-04-14)"},{"name":"pypy","version":"Python 3.9.16 (7.3.11+dfsg-2+deb12u3, Dec 30 2024, 22:36:23)"},{"name":"python","version":"Python 3.11.7"},{"name":"java","version":"javac 17.0.15"},{"name":"kotlin","version":"info: kotlinc-jvm 1.3-SNAPSHOT (JRE 17.0.15+6-Debian-1deb12u1)"},{"name":"csharp","version":"Mono C# compiler version 6.8.0.105"},{"name":"go","version":"go version go1.19.8 linux/amd64"},{"name":"javascript","version":"v20.20.2"},{"name":"ruby","version":"ruby 3.1.2p20 (2022-04-12 revision 4491bb740a) [x86_64-linux-gnu]"},{"name":"pascal","version":"3.2.2"}]', 1798589549457);
SELECT pg_catalog.setval('public.submissions_id_seq', 7, true);
ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.submissions
    ADD CONSTRAINT submissions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.submissions
    ADD CONSTRAINT submissions_token_key UNIQUE (token);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (name);
CREATE INDEX submissions_callbacks ON public.submissions USING btree (callback_at) WHERE (callback_url IS NOT NULL);
CREATE INDEX submissions_finished ON public.submissions USING btree (finished_at);
CREATE INDEX submissions_unfinished ON public.submissions USING btree (id) WHERE (status <> 'done'::text);
CREATE TRIGGER announce AFTER INSERT OR UPDATE OF status ON public.submissions FOR EACH ROW WHEN ((new.status <> 'running'::text)) EXECUTE FUNCTION public.announce_submission();
