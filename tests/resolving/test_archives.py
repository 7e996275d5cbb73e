"""Archives, from a server on the loopback interface."""

import hashlib
import io
import tarfile
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
import yaml

from deadheat.core.errors import DeadheatError
from deadheat.resolving.load import load_experiment

INSTANCES = {f"q{n}.dat": f"2\n0 {n} {n} 0\n0 1 1 0\n".encode() for n in (1, 2, 3)}


def tar_of(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def zip_of(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def within(folder):
    return {f"{folder}/{name}": content for name, content in INSTANCES.items()}


class Site:
    def __init__(self, folder):
        self.served, self.home, self.requests = folder / "served", folder / "home", []
        self.served.mkdir()
        self.home.mkdir()

        class Handler(SimpleHTTPRequestHandler):
            def log_request(handler, *_):
                self.requests.append(handler.path)

        self.server = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=self.served))
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def offer(self, content, name="set.tar.gz"):
        (self.served / name).write_bytes(content)
        url = f"http://127.0.0.1:{self.server.server_port}/{name}"
        self.source = {"url": url, "sha256": hashlib.sha256(content).hexdigest()}

    def load(self, **keys):
        library = self.source | {"test": "data/set/*.dat"} | keys
        library = {key: value for key, value in library.items() if value is not None}
        content = {"name": "n", "seed": 1, "problem": "qap", "budget": {"work": 9}}
        content |= {"classes": {"library": library}, "algorithms": {"r": {"solver": "random"}}}
        (self.home / "x.yaml").write_text(yaml.safe_dump(content))
        members = load_experiment(self.home / "x.yaml").classes[0].test.members
        return sorted(instance.name for instance in members.read())


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    site = Site(tmp_path)
    site.offer(tar_of(within("top")))
    yield site
    site.close()


@pytest.mark.parametrize(
    "content",
    [
        tar_of(INSTANCES),
        tar_of(within("top")),
        zip_of(within("top") | {"__MACOSX/top/._q1.dat": b"\0"}),
    ],
    ids=["flat tar", "tar of a folder", "zip from a Mac"],
)
def test_it_is_fetched_once(site, content):
    site.offer(content)
    assert site.load() == site.load() == ["q1", "q2", "q3"]
    assert site.requests == ["/set.tar.gz"]


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        ({"test": "data/set"}, ["q1", "q2", "q3"]),
        ({"test": "data/set/q2.dat"}, ["q2"]),
        ({"train": "data/set/q1.dat", "test": ["data/set/q2.dat", "data/set/q3*"]}, ["q2", "q3"]),
        ({"files": "data/set/**/*.dat", "test": 3}, ["q1", "q2", "q3"]),
    ],
)
def test_it_is_unpacked_where_the_paths_point(site, paths, names):
    assert site.load(**paths) == names


def test_an_address_may_name_one_instance(site):
    site.offer(INSTANCES["q2.dat"], "q2.dat")
    assert site.load() == ["q2"]


def test_files_that_are_there_are_neither_fetched_nor_overwritten(site):
    own = site.home / "data" / "set" / "q1.dat"
    own.parent.mkdir(parents=True)
    own.write_text("1\n7\n7\n")
    assert (site.load(), site.requests) == (["q1"], [])
    assert site.load(test=["data/set/q1.dat", "data/set/q2.dat"]) == ["q1", "q2"]
    assert own.read_text() == "1\n7\n7\n"


def test_offline_it_says_which_file_to_put_where_and_that_is_enough(site):
    site.close()
    place = site.home / "data" / "set.tar.gz"
    with pytest.raises(DeadheatError, match=f"set.tar.gz cannot be fetched.*save it as {place}"):
        site.load()
    (site.served / "set.tar.gz").rename(place)
    assert site.load() == ["q1", "q2", "q3"]


def test_a_download_with_another_checksum_leaves_nothing(site):
    with pytest.raises(DeadheatError, match="does not have the sha256 aaa"):
        site.load(sha256="a" * 64)
    assert not list((site.home / "data").iterdir())


def test_a_saved_archive_with_another_checksum_is_left_alone(site):
    (site.home / "data").mkdir()
    (site.home / "data" / "set.tar.gz").write_text("mine")
    with pytest.raises(DeadheatError, match="Move it away"):
        site.load()
    assert ((site.home / "data" / "set.tar.gz").read_text(), site.requests) == ("mine", [])


def test_nothing_is_written_outside_the_folder(site):
    site.offer(tar_of(INSTANCES | {"../../../outside.dat": b"1"}))
    with pytest.raises(DeadheatError, match="cannot be unpacked"):
        site.load()
    assert [path.name for path in site.home.rglob("*.dat")] == []


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"sha256": None}, "give both"),
        ({"sha256": "abc"}, "64 hexadecimal digits"),
        ({"url": "set.tar.gz"}, "must start with https"),
        ({"test": "*.dat"}, "a folder of its own"),
        ({"test": 3}, "where the archive's files go"),
        ({"test": 3, "generator": "uniform"}, "do not go with a generator"),
        ({"test": "data/set/*.txt"}, r"no file for data/set/\*.txt.*holds q1.dat, q2.dat"),
    ],
)
def test_a_mistake_is_named(site, keys, message):
    with pytest.raises(DeadheatError, match=message):
        site.load(**keys)


def test_a_wrong_address_gives_the_servers_answer(site):
    with pytest.raises(DeadheatError, match="the server answered 404"):
        site.load(url=site.source["url"] + "x")
