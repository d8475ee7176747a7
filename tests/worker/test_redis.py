"""Redis as others run it: behind any URL, with limited rights, full, or failed over."""

import re
import subprocess
from pathlib import Path

import pytest
from redis import Redis

from tests.support.app import App
from tests.support.data import ROOT, deals
from tests.support.jobs import REQUEST, assert_unharmed, under_way
from tests.support.proxy import Proxy
from tests.support.services import (
    CADDIE,
    PATIENCE,
    Api,
    caddie_process,
    eventually,
    fill_disk,
    free_port,
    need,
    on_small_disk,
    unpacked,
)

OTHER_SERVERS = {"redis-6.2": "redis-server", "redis-8.8": "redis-server", "valkey": "valkey-server"}


@pytest.fixture(params=["usual", *(pytest.param(name, marks=pytest.mark.platforms) for name in OTHER_SERVERS)])
def fleet(fleet, request):
    """`make platforms` repeats every test here on the oldest Redis, the one that deploy/ pins, and Valkey."""
    if request.param in OTHER_SERVERS:
        fleet.redis_program = unpacked(request.param, OTHER_SERVERS[request.param])
    return fleet


@pytest.mark.drill
@pytest.mark.parametrize(
    "url",
    [
        "redis://127.0.0.1:{port}?db=3&username=me&password=a%3Bb&socket_timeout=3&health_check_interval=1",
        "redis://me:a;b@127.0.0.1:{port}/3?decode_responses=true&protocol=3&client_name=golf",
        "unix://{socket}?username=me&password=a%3Bb&db=3",
    ],
    ids=["query", "semicolon", "socket"],
)
def test_any_url_with_only_the_documented_rights(fleet, tmp_path_factory, url):
    socket = tmp_path_factory.mktemp("socket") / "redis"
    fleet.start_redis("--unixsocket", socket, password="another")
    [rights] = re.findall(r"ACL SETUSER caddie on >\S+ (.*)", (ROOT / "docs/operations.md").read_text())
    fleet.redis.execute_command("ACL", "SETUSER", "me", "on", ">a;b", *rights.replace("/0.", "/3.").split())
    others = {f"CELERY_{name}": "memory://" for name in ("BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL")}
    others |= {"CELERY_RESULT_BACKEND": "no.such:thing", "CELERY_CONFIG_MODULE": "nothing"}
    fleet.redis_url = url.format(port=fleet.redis_port, socket=socket)
    api, worker = App(fleet.redis_url, CADDIE_RATE_LIMIT="9999/minute", **others), fleet.start_worker(**others)
    job = api.run(deals=[1, 2])
    assert (job["state"], api.metric("caddie_shard_retries_total")) == ("done", 0)
    api.client.delete(job["id"])
    worker.popen.terminate()
    assert worker.popen.wait(PATIENCE) == 0
    assert fleet.redis.acl_getuser("me")["channels"] in (["&/3.caddie.pidbox"], [b"/3.caddie.pidbox"])
    assert list(fleet.redis.info("keyspace")) == ["db3"]
    # redis-py offers its version with CLIENT SETINFO, which Redis 6.2 logs as refused. It does without.
    assert [entry for entry in fleet.redis.acl_log() if entry["object"] != "client"] == []


def test_a_missing_channel_is_named(fleet):
    fleet.start_redis()
    fleet.redis.execute_command("ACL", "SETUSER", "me", "on", ">word", "~*", "resetchannels", "+@all")
    refused = caddie_process("worker", CADDIE_REDIS_URL=f"redis://me:word@127.0.0.1:{fleet.redis_port}/7")
    assert refused.returncode == 2
    assert "&/7.caddie.pidbox" in refused.stderr


@pytest.mark.drill
def test_a_failover_that_leaves_connections_open(fleet, tmp_path):
    fleet.start_redis("--repl-diskless-sync-delay", 0)
    old, old_port = fleet.redis, fleet.redis_port
    (tmp_path / "replica").mkdir()
    fleet.start_redis("--replicaof", "127.0.0.1", old_port, folder=tmp_path / "replica")
    eventually(lambda: fleet.redis.info("replication")["master_link_status"] == "up")
    proxy = Proxy(old_port)
    fleet.redis_url = f"redis://127.0.0.1:{proxy.port}/0"
    api, _ = App(fleet.redis_url), fleet.start_worker(2)
    job = under_way(api, api.client.submit(**REQUEST))
    eventually(lambda: fleet.redis.exists(f"caddie:job:{job['id']}"))  # A new replica may lag by a second.
    old.replicaof("127.0.0.1", fleet.redis_port)
    assert "read-only replica" in api.http.get("/readyz/jobs").json()["detail"]
    fleet.redis.replicaof("no", "one")
    proxy.target = fleet.redis_port
    assert api.http.post(f"/v1/jobs/{job['id']}/resume").status_code == 200
    assert_unharmed(api, job)
    proxy.close()


@pytest.mark.drill
def test_a_full_redis_is_named_and_its_workers_are_still_seen(fleet):
    fleet.start_redis()
    api, _ = App(fleet.redis_url), fleet.start_worker()
    job = under_way(api, api.client.submit(**REQUEST))
    fleet.redis.config_set("maxmemory", 1)
    assert "Redis is full" in api.http.get("/readyz/jobs").json()["detail"]
    eventually(lambda: api.metric("caddie_oldest_waiting_seconds") > 12)
    assert api.metric("caddie_workers") == api.metric("caddie_redis_refuses_writes", cause="memory") == 1
    fleet.redis.config_set("maxmemory", 0)
    assert_unharmed(api, job)
    assert api.metric("caddie_redis_refuses_writes") == 0


@pytest.mark.drill
def test_a_full_disk_is_named(fleet, tmp_path):
    disk = tmp_path / "disk"
    redis = fleet.start_redis(prefix=on_small_disk(disk, "4m"), folder=disk)
    api, _ = App(fleet.redis_url), fleet.start_worker()
    job = under_way(api, api.client.submit(**REQUEST))
    filler = fill_disk(redis, disk)
    eventually(lambda: "disk" in api.http.get("/readyz/jobs").text)
    assert "disk" in api.http.post("/v1/jobs", json=deals(1)).json()["detail"]
    assert api.metric("caddie_redis_up") == api.metric("caddie_redis_refuses_writes", cause="disk") == 1
    filler.unlink()
    assert_unharmed(api, job)


def refusals(api):
    replies = api.http.get("/readyz/jobs"), api.http.post("/v1/jobs", json=deals(1))
    assert [reply.status_code for reply in replies] == [503, 503]
    [detail] = {reply.json()["detail"] for reply in replies}
    return detail


@pytest.mark.platforms
def test_a_cluster_is_named(fleet):
    fleet.start_redis("--cluster-enabled", "yes")
    api = App(fleet.redis_url)
    assert "cluster mode" in refusals(api)  # It has no slots yet, and so gives another error.
    fleet.redis.execute_command("CLUSTER", "ADDSLOTS", *range(16384))
    eventually(lambda: fleet.redis.set("up", 1))
    assert "cluster mode" in refusals(api)
    assert api.metric("caddie_redis_up") == api.metric("caddie_redis_unfit", cause="cluster") == 1
    for database in "/0", "/3":
        worker = caddie_process("worker", CADDIE_REDIS_URL=fleet.redis_url.removesuffix("/0") + database)
        assert (worker.returncode, "cluster mode" in worker.stderr) == (2, True)


def test_a_missing_database_is_named(fleet):
    fleet.start_redis("--databases", 2)
    fleet.redis_url = fleet.redis_url.removesuffix("/0") + "/3"
    assert "no database of the number" in refusals(App(fleet.redis_url))
    worker = caddie_process("worker", CADDIE_REDIS_URL=fleet.redis_url)
    assert (worker.returncode, "no database of the number" in worker.stderr) == (2, True)


def test_a_redis_that_evicts_is_named_and_its_results_can_be_saved(fleet):
    fleet.start_redis("--maxmemory-policy", "volatile-lru")  # With no limit on its memory, it never evicts.
    api, _ = App(fleet.redis_url), fleet.start_worker()
    job = api.run(**deals(3))
    fleet.redis.config_set("maxmemory", "100mb")
    assert "maxmemory-policy to noeviction" in refusals(api)
    assert api.metric("caddie_redis_unfit", cause="eviction") == 1
    assert api.results(job).text.count("\n") == 4
    fleet.redis.config_set("maxmemory-policy", "noeviction")
    assert api.run(**deals(3))["state"] == "done"
    assert api.metric("caddie_redis_unfit") == 0


def test_a_redis_that_names_no_limit_is_judged_by_its_policy(fleet):
    fleet.start_redis("--maxmemory", "100mb", "--maxmemory-policy", "volatile-lru")
    proxy = Proxy(fleet.redis_port)
    proxy.edit = lambda data: data.replace(b"\nmaxmemory:", b"\nsomething:")
    fleet.redis_url = f"redis://127.0.0.1:{proxy.port}/0"
    api = App(fleet.redis_url)
    assert "maxmemory-policy to noeviction" in refusals(api)
    fleet.redis.config_set("maxmemory-policy", "noeviction")
    assert api.http.post("/v1/jobs", json=deals(1)).status_code == 202
    proxy.edit = lambda data: data.replace(b"\nmaxmemory", b"\nsomething")
    worker = fleet.start_worker()
    assert api.run(**deals(1))["state"] == "done"
    assert "does not say whether it evicts" in worker.log.read_text()
    proxy.close()


@pytest.mark.drill
def test_serve_logs_an_unfit_redis_once(fleet):
    fleet.start_redis("--maxmemory", "100mb", "--maxmemory-policy", "allkeys-lru")
    server = fleet.serve("--workers", 1, CADDIE_REDIS_URL=fleet.redis_url)
    eventually(lambda: "Caddie is at" in server.log.read_text())
    assert server.log.read_text().count("redis failed") == 1


@pytest.mark.platforms
def test_tls_works_and_its_failures_are_named(fleet, tmp_path):
    certificate, key, port = tmp_path / "certificate.pem", tmp_path / "key.pem", free_port()
    made = ["-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", certificate]
    names = ["-subj", "/CN=redis", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([need("openssl"), "req", "-x509", *made, *names], check=True)
    files = ["--tls-cert-file", certificate, "--tls-key-file", key, "--tls-ca-cert-file", certificate]
    fleet.start_redis("--tls-port", port, *files)
    url, own = f"rediss://127.0.0.1:{port}/0", f"ssl_certfile={certificate}&ssl_keyfile={key}"

    distrustful = App(f"{url}?{own}")
    assert re.search("certificate was refused: self.signed", refusals(distrustful))

    fleet.redis_url = f"{url}?{own}&ssl_ca_certs={certificate}"
    api, _ = App(fleet.redis_url, CADDIE_RATE_LIMIT="99/second"), fleet.start_worker()
    assert api.run(**deals(200))["summary"]["solvable"] == 97


def test_the_private_redis_has_a_memory_limit(fleet, tmp_path):
    command, socket = [*CADDIE, "serve", "--workers", 0, "--data", tmp_path], tmp_path / "redis.sock"
    fleet.add(Api, "serve", command, free_port(), PATH=Path(fleet.redis_program).parent, CADDIE_STORAGE_BYTES=2**28)
    memory = eventually(lambda: Redis(unix_socket_path=str(socket.resolve())).info("memory"))
    assert memory["maxmemory"] == 1.5 * 2**28
