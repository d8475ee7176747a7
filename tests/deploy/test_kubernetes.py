"""The manifests, before a real API server. There is no node, so no pod runs."""

import subprocess

import pytest

from tests.support.data import ROOT
from tests.support.services import Process, environment, eventually, free_port, need

pytestmark = pytest.mark.platforms


@pytest.fixture
def kubectl(fleet, tmp_path):
    store, peers, port = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port()
    etcd = {
        "data-dir": tmp_path / "etcd",
        "listen-client-urls": store,
        "advertise-client-urls": store,
        "listen-peer-urls": peers,
        "initial-advertise-peer-urls": peers,
        "initial-cluster": f"default={peers}",
    }
    subprocess.run([need("openssl"), "genrsa", "-out", tmp_path / "accounts.key", "2048"], check=True)
    (tmp_path / "tokens.csv").write_text("token,admin,1,system:masters\n")
    server = {
        "etcd-servers": store,
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "endpoint-reconciler-type": "none",
        "secure-port": port,
        "cert-dir": tmp_path,
        "token-auth-file": tmp_path / "tokens.csv",
        "service-account-issuer": "caddie-test",
        "service-account-key-file": tmp_path / "accounts.key",
        "service-account-signing-key-file": tmp_path / "accounts.key",
        "service-cluster-ip-range": "10.0.0.0/24",
    }
    for program, flags in ("etcd", etcd), ("kube-apiserver", server):
        fleet.add(Process, program, [need(program), *(f"--{name}={value}" for name, value in flags.items())])

    def run(*arguments):
        target = [f"--server=https://127.0.0.1:{port}", f"--certificate-authority={tmp_path}/apiserver.crt"]
        command = [need("kubectl"), *target, "--token=token", *arguments]
        own = environment(HOME=tmp_path, KUBECONFIG=tmp_path / "none")
        return subprocess.run(command, capture_output=True, text=True, env=own)

    eventually(lambda: run("get", "namespace", "default").returncode == 0, 150)
    return run


def test_the_manifests_meet_the_restricted_standard(kubectl):
    kubectl("label", "namespace", "default", "pod-security.kubernetes.io/warn=restricted").check_returncode()
    assert "would violate PodSecurity" in kubectl("create", "deployment", "lax", "--image=caddie").stderr
    applied = kubectl("apply", "--validate=strict", "--kustomize", ROOT / "deploy/kubernetes")
    assert (applied.returncode, applied.stderr, applied.stdout.count("created")) == (0, "", 6)
