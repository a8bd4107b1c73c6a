from accounts.actions.sign_in import build_user_with_password, create_sign_in_link
from accounts.actions.users import get_or_create_user
from tests.api.scenario import ALDOR_CALLERS, ALL_CALLERS, AUTHENTICATED_CALLERS, GAME_MEMBERS, GAME_PATH, ApiCall
from tests.support.api import create_master_client

RULERS_AND_MASTER = "rival ruler acting master"
CREDENTIALS = {"username": "newcomer", "password": "seven silver swans"}
RANDOM_FIELDS = ("key", "token", "code", "url", "message")


def create_account(scenario):
    build_user_with_password(**CREDENTIALS).save()


def prepare_sign_in_link(scenario):
    return {"body": {"code": create_sign_in_link(get_or_create_user("newcomer"))[1]}}


def prepare_ruler_token_key(scenario):
    return {"path_parameters": {"key": scenario.ruler.get("tokens/")["results"][0]["key"]}}


def make_invitation_setup(**invitation_fields):
    def create_invitation(scenario):
        invitation = scenario.master.post(f"{GAME_PATH}invitations/", invitation_fields)
        return {"path_parameters": {"key": invitation["key"]}}

    return create_invitation


def make_third_game_invitation_setup(**body):
    def create_invitation(scenario):
        world = {"realms": [{"key": "aldor"}]}
        game_creator = create_master_client(username="maker")
        game_creator.post("games/", {"key": "third", "world": world})
        return {"body": body | {"code": game_creator.post("games/third/invitations/", {"realm": "aldor"})["code"]}}

    return create_invitation


CALLS = [
    ApiCall("sign_in", ALL_CALLERS, body=CREDENTIALS, prepare=create_account, random_fields=RANDOM_FIELDS),
    ApiCall("sign_in_by_link", ALL_CALLERS, prepare=prepare_sign_in_link, random_fields=RANDOM_FIELDS),
    ApiCall("make_sign_in_link", AUTHENTICATED_CALLERS, random_fields=RANDOM_FIELDS),
    ApiCall("read_account", AUTHENTICATED_CALLERS),
    ApiCall("set_password", AUTHENTICATED_CALLERS, body={"password": CREDENTIALS["password"]}),
    ApiCall("list_tokens", AUTHENTICATED_CALLERS, random_fields=RANDOM_FIELDS),
    ApiCall("make_token", AUTHENTICATED_CALLERS, random_fields=RANDOM_FIELDS),
    ApiCall("revoke_token", "ruler", prepare=prepare_ruler_token_key, random_fields=RANDOM_FIELDS),
    ApiCall("list_players", GAME_MEMBERS),
    ApiCall("remove_player", f"{ALDOR_CALLERS} master", {"username": "game-aldor-kay"}),
    ApiCall("remove_player", "ruler master", {"username": "game-aldor-ruler"}),
    ApiCall("list_invitations", RULERS_AND_MASTER, prepare=make_invitation_setup(realm="cael", captain="lee")),
    ApiCall("invite", "master", body={"realm": "aldor"}),
    ApiCall("invite", "ruler acting master", body={"realm": "aldor", "captain": "lee"}, random_fields=RANDOM_FIELDS),
    ApiCall("revoke_invitation", "master", prepare=make_invitation_setup(realm="aldor"), random_fields=RANDOM_FIELDS),
    ApiCall(
        "revoke_invitation",
        "ruler acting master",
        prepare=make_invitation_setup(realm="aldor", captain="lee"),
        random_fields=RANDOM_FIELDS,
    ),
    ApiCall("accept_invitation", AUTHENTICATED_CALLERS, prepare=make_third_game_invitation_setup()),
    ApiCall("join", ALL_CALLERS, prepare=make_third_game_invitation_setup(**CREDENTIALS), random_fields=RANDOM_FIELDS),
]
