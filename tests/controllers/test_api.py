from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest
from gradio_client import Client

from controllers.serving import LARGEST_BODY


def ask(address, task, request):
    return Client(address, verbose=False).predict(request, api_name=f"/{task}")


def test_only_the_named_endpoints_are_offered(served):
    client = Client(served[0], verbose=False)
    assert set(client.view_api(return_format="dict")["named_endpoints"]) == {
        "/biography",
        "/summarize",
        "/write",
        "/rewrite",
        "/topics",
    }
    assert client.predict(api_name="/topics")[0].keys() == {"name", "words"}


def test_eight_visitors_at_once_get_what_they_would_alone(served, examples):
    requests = [("biography", {"table": example["table"]}) for example in examples["biography"][2:]]
    requests += [
        ("summarize", {"article": examples["summary"][0]["article"], "words": [word]}) for word in ("tax", "birds")
    ]
    requests += [
        ("write", {key: example[key] for key in ("keyphrases", "relations")}) for example in examples["write"][:2]
    ]
    requests += [("rewrite", {"text": example["text"]}) for example in examples["rewrite"][1:]]
    alone = [ask(served[0], *request)["text"] for request in requests]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda request: ask(served[0], *request)["text"], requests)) == alone
    assert len(set(alone)) == 8


@pytest.mark.parametrize(
    ("request_", "cause"),
    [({"table": ""}, "empty"), ({"file": "table.csv"}, "option of biography"), ([1], "JSON object")],
)
def test_refusal_names_the_cause(served, request_, cause):
    with pytest.raises(Exception, match=cause):
        ask(served[0], "biography", request_)


def test_oversized_body_is_refused_unread(served):
    reply = httpx.post(
        f"{served[0].rstrip('/')}/gradio_api/call/rewrite", json={"data": [{"text": "a" * LARGEST_BODY}]}
    )
    assert reply.status_code == 413


def test_listens_on_localhost_only(served):
    assert {one.laddr.ip for one in served[1].net_connections() if one.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
