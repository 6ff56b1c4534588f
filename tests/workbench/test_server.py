"""The workbench's server: whom it answers, which files it touches, and its limits."""

import asyncio
import json
import mimetypes
import os
import socket
import time
from urllib.parse import urlsplit

import httpx
import psutil
import pytest

from parsheet.workbench.folder import Folder
from parsheet.workbench.server import application

COIN = "format: 1\nplays: {toss: {stake: 1}}\nrules: |\n  def toss():\n      pay(draw((0, 1)))\n"
SLOT = "format: 1\nslots: {main: {%s}}\nplays: {pull: }\nrules: |\n  def pull():\n      spin(main)\n"
SLOW = COIN.replace("pay(draw((0, 1)))", "pay(sum(draw(range(50)) * 7**at for at in range(9)) % 1000003)")
GREEDY = (
    COIN.replace("draw((0, 1))", "hoard(200)")
    + "  def hoard(n):\n      kept = sorted(range(n, n + 90000))\n      return n and hoard(n - 1) + kept[n]\n"
)


def fault(messages):
    return messages[-1]["error"]


def returned(messages):
    return [each["figures"]["chief"]["how"] for each in messages if "figures" in each][-1]


def put(server, game, text, stamp=None, **more):
    return server.client.put("/api/file", json={"game": game, "text": text, "stamp": stamp, **more})


def get(server, game):
    return server.client.get("/api/file", params={"game": game})


def soon(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def outside(server):
    """A folder beside the served one, whose name starts the same, and links to it from inside."""
    (folder := server.folder.with_name("games-private")).mkdir(exist_ok=True)
    (folder / "secret.yaml").write_text(COIN)
    (folder / "secret.csv").write_text("Reel 1,Reel 2\nA,B\n")
    (server.folder / "door").symlink_to(folder)
    for name in ("secret.yaml", "secret.csv"):
        (server.folder / name).symlink_to(folder / name)
    return folder


def test_it_listens_on_loopback_alone(server):
    listening = [each for each in psutil.Process(server.process.pid).net_connections() if each.status == "LISTEN"]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.invalid"},
        {"Host": "localhost.other.invalid"},
        {"Host": "other.invalid:80@localhost"},
        {"Origin": "http://other.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(server, headers):
    body = {"game": "new.yaml", "text": COIN, "stamp": None}
    for method, path in (("GET", "/api/file?game=pig"), ("PUT", "/api/file"), ("POST", "/api/work/gallery")):
        assert server.client.request(method, path, json=body, headers=headers).status_code == 403
    assert not list(server.folder.iterdir())


def test_its_own_page_is_answered(server):
    host = f"localhost:{urlsplit(server.address).port}"
    page = server.client.get("/", headers={"Host": host, "Origin": f"http://{host}"})
    assert "<title>parsheet" in page.text
    assert "default-src 'none'; script-src 'self';" in page.headers["content-security-policy"]


def test_the_pages_files_have_their_types_whatever_the_system_says(tmp_path, monkeypatch):
    kinds = {"index.html": "text/html", "base.css": "text/css", "main.js": "text/javascript", "icon.svg": "image/svg"}
    mimetypes.init()
    for name in kinds:
        monkeypatch.setitem(mimetypes.types_map, "." + name.partition(".")[2], "application/x-wrong")
    assert mimetypes.guess_type("base.css")[0] == "application/x-wrong"

    async def served():
        app = httpx.ASGITransport(application(Folder(tmp_path), None))
        async with httpx.AsyncClient(transport=app, base_url="http://localhost") as client:
            return [(await client.get(name)).headers["content-type"] for name in kinds]

    assert all(map(str.startswith, asyncio.run(served()), kinds.values()))


def test_bad_requests_are_refused(server):
    assert server.client.post("/api/work/gallery", data={"a": "b"}).status_code == 415
    assert server.client.put("/api/file", json=["game"]).status_code == 400
    assert get(server, "a\0.yaml").status_code == get(server, "a" * 999 + ".yaml").status_code == 400
    assert server.client.get("/%2e%2e/server.py").status_code == 404
    assert "no task" in fault(server.work("nothing"))["cause"]


@pytest.mark.parametrize("way", ["../games-private/", "door/", "", "ABSOLUTE"])
def test_no_path_leads_out_of_the_folder(server, outside, way):
    way = f"{outside}/" if way == "ABSOLUTE" else way
    assert get(server, f"{way}secret.yaml").status_code == put(server, f"{way}secret.yaml", "x").status_code == 403
    assert not way or put(server, f"{way}new.yaml", "x").status_code == 403
    for task, text in (
        ("figures", f"format: 1\nextends: {way}secret.yaml"),
        ("figures", SLOT % f"reels: {way}secret.csv"),
        ("figures", SLOT % f"reels: [[A], [B]], weights: {way}secret.csv"),
        ("grids", SLOT % f"reels: {way}secret.csv"),
    ):
        error = fault(server.work(task, game="game.yaml", text=text))
        assert "outside the folder" in error["cause"]
        assert error["line"] == 2
    assert server.work("gallery")[-1]["games"] == []
    assert sorted(os.listdir(outside)) == ["secret.csv", "secret.yaml"]
    assert (outside / "secret.yaml").read_text() == COIN


def test_paths_inside_the_folder_and_built_ins_are_followed(server):
    (server.folder / "sub").mkdir()
    (server.folder / "coin.yaml").write_text(COIN)
    assert returned(server.work("figures", game="sub/a.yaml", text="format: 1\nextends: ../coin.yaml")) == "exact: 1/2"
    assert returned(server.work("figures", game="a.yaml", text="format: 1\nextends: mills-dice")) == "exact: 11/15"


def test_only_game_files_are_read_and_written(server):
    (server.folder / "notes.txt").write_text("mine")
    (server.folder / "link.yaml").symlink_to("notes.txt")
    os.mkfifo(server.folder / "pipe.yaml")
    for name in ("notes.txt", "link.yaml", "pipe.yaml"):
        assert get(server, name).status_code == put(server, name, "x").status_code == 400
    assert put(server, "pig", "x").status_code == 400


def test_the_gallery_lists_games_and_no_other_yaml(server):
    for name, text in {
        "a.yaml": COIN,
        "b/c.yml": "format: 1\nname: [",
        "d.yaml": "jobs: []",
        ".e/f.yaml": COIN,
    }.items():
        (server.folder / name).parent.mkdir(exist_ok=True)
        (server.folder / name).write_text(text)
    _, built_in, own = server.work("gallery")
    assert not any("fault" in each for each in built_in["games"])
    assert [(each["game"], "fault" in each) for each in own["games"]] == [("a.yaml", False), ("b/c.yml", True)]


def test_saving_needs_the_stamp_of_the_file_as_it_is(server):
    (path := server.folder / "a.yaml").write_bytes(b"format: 1\r\n")
    opened = get(server, "a.yaml").json()
    assert opened["text"] == "format: 1\n"
    with path.open("rb") as reader:
        assert put(server, "a.yaml", "format: 1\nname: é\n", opened["stamp"]).is_success
        assert reader.read() == b"format: 1\r\n"  # The file was replaced whole, and not written into.
    assert put(server, "a.yaml", "x", opened["stamp"]).status_code == put(server, "a.yaml", "x").status_code == 409
    assert path.read_bytes() == "format: 1\r\nname: é\r\n".encode()
    assert os.listdir(server.folder) == ["a.yaml"]


def test_a_copy_of_a_built_in_does_not_replace_a_sheet(server):
    (server.folder / "lobstermania-85.csv").write_text("mine")
    text = get(server, "lobstermania").json()["text"]
    assert put(server, "a.yaml", text, copyOf="lobstermania").status_code == 409
    assert [each.read_text() for each in server.folder.iterdir()] == ["mine"]


def test_the_return_comes_before_the_dearer_figures(server):
    stages = [each["figures"] for each in server.work("figures", game="a.yaml", text=COIN) if "figures" in each]
    first, last = ({each["key"] for each in stage["headlines"]} for stage in (stages[0], stages[-1]))
    assert "rtp" in first
    assert {"hit", "sd", "top"} <= last - first


def test_work_ends_when_the_page_hangs_up(server):
    with server.client.stream("POST", "/api/work/figures", json={"game": "a.yaml", "text": SLOW}) as response:
        lines = response.iter_lines()
        assert "loaded" in [json.loads(next(lines)) for _ in range(2)][1]
        workers = server.descendants()
        assert not any(map(ended, workers))
    assert soon(lambda: any(map(ended, workers)))
    assert returned(server.work("figures", game="a.yaml", text=COIN)) == "exact: 1/2"


@pytest.mark.parametrize(
    ("limit", "text", "said"), [(("--time-limit", "2"), SLOW, "2 s"), (("--memory-limit", "250"), GREEDY, "250 MB")]
)
def test_a_runaway_game_is_stopped_and_the_server_goes_on(serving, tmp_path, limit, text, said):
    (tmp_path / "random.py").write_text("raise SystemExit('a file of the folder was imported')")
    with serving(tmp_path, *limit) as server:
        assert f"limit of {said}" in fault(server.work("figures", game="a.yaml", text=text))["cause"]
        assert returned(server.work("figures", game="a.yaml", text=COIN)) == "exact: 1/2"
        workers = server.descendants()
    assert server.process.returncode == 0
    assert soon(lambda: all(map(ended, workers)))


def test_a_game_from_elsewhere_is_served_with_its_own_folder(serving, tmp_path):
    (tmp_path / "here").mkdir()
    (tmp_path / "my coin.yaml").write_text(COIN)
    with serving(tmp_path / "here", "../my coin.yaml") as server:
        assert server.address.endswith("/?game=my%20coin.yaml")
        assert get(server, "my coin.yaml").json()["text"] == COIN
        workers = server.descendants()
        server.process.kill()
    assert soon(lambda: all(map(ended, workers)))


def test_the_command_refuses_bad_input(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = run("serve", "--no-browser", "--port", taken.getsockname()[1])
    assert (ran.status, "in use" in ran.err) == (2, True)
    assert "did you mean 'lobstermania'" in run("serve", "lobstermanai").err
    assert run("serve", "--port", "70000").status == 2
