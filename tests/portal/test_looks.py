from io import BytesIO

import pytest
from django.core import mail
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from reservo_site.accounts.invitations import invite
from reservo_site.bookings.models import Picture, Room, Space
from reservo_site.common.colours import DARK_SURFACE, LIGHT_SURFACE, WHITE, Palette, contrast
from reservo_site.mail.outbox import deliver_mail, queue_mail
from tests.support.pictures import dress_up, image_bytes
from tests.support.space import NOW


def save_room(office, content=None, **more):
    room = Room.objects.get(name="Focus")
    values = {"name": "Focus", "seats": 4, "rate_cents": "25", "cleaning_minutes": 0, "is_active": "on", **more}
    if content is not None:
        values["picture"] = SimpleUploadedFile("room.jpg", content)
    return office.post(f"/admin/bookings/room/{room.pk}/change/", values)


def test_a_photo_is_resized_turned_upright_and_stripped_then_kept_replaced_and_cleared(office, client):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Secret camera"
    assert save_room(office, image_bytes((3000, 2000), exif=exif)).status_code == 302
    path = Room.objects.get(name="Focus").photo_path
    served = client.get(path)
    assert (served["Content-Type"], Image.open(BytesIO(served.content)).size) == ("image/jpeg", (640, 960))
    assert b"Secret camera" not in served.content

    assert "picture-clear" in office.get(f"/admin/bookings/room/{Room.objects.first().pk}/change/").text
    save_room(office, description_es="Tranquila <b>")
    page = office.get("/rooms/").text
    assert path in page
    assert "Tranquila &lt;b&gt;" in page
    save_room(office, image_bytes(format="WEBP"))
    assert (client.get(path).status_code, Picture.objects.count()) == (404, 1)
    save_room(office, **{"picture-clear": "on"})
    assert not Picture.objects.exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a JPEG, PNG or WebP"),
        (image_bytes(format="GIF"), "not a JPEG, PNG or WebP"),
        (image_bytes(format="PNG")[:200], "damaged or incomplete"),
        (image_bytes((20, 400)), "under 32 pixels"),
        (image_bytes((8000, 7000), mode="1", format="PNG"), "more than 25 megapixels"),
        (b"", "is empty"),
    ],
    ids=["svg", "gif", "cut", "tiny", "huge", "empty"],
)
def test_a_bad_upload_is_told_why(office, content, cause):
    assert cause in save_room(office, content).text
    assert not Picture.objects.exists()


def test_the_logo_and_the_accent_are_set_in_the_admin_and_shown_before_signing_in(office, client):
    form = office.get("/admin/bookings/space/1/change/").context["adminform"].form
    values = {**form.initial, "name": "Harbour", "hours-TOTAL_FORMS": 0, "hours-INITIAL_FORMS": 0}
    assert "six hexadecimal" in office.post("/admin/bookings/space/1/change/", values | {"accent": "red;}"}).text
    logo = SimpleUploadedFile("logo.png", image_bytes(format="PNG"))
    office.post("/admin/bookings/space/1/change/", values | {"accent": "#FF8800", "picture": logo})
    page = client.get("/account/sign-in/").text
    assert all(part in page for part in ("Harbour", Space.load().logo_id, "/brand/ff8800.css"))
    assert Palette.around("#ff8800").light in client.get("/brand/ff8800.css").text


@pytest.mark.parametrize("accent", ["#ffffff", "#000000", "#ffff00", "#0000ff", "#ff0000", "#777777"])
def test_any_accent_can_be_read_in_both_themes(accent):
    shades = Palette.around(accent)
    assert min(contrast(shades.light, under) for under in (WHITE, LIGHT_SURFACE, shades.light_wash)) >= 4.5
    assert min(contrast(shades.dark, under) for under in (DARK_SURFACE, shades.dark_wash)) >= 4.5


def test_mail_has_the_letterhead_and_links_only_to_the_space(pro, settings):
    dress_up()
    invite(pro)
    queue_mail(recipient=pro.email, subject="Hi", body="<b>Pitch</b> https://example.org/")
    deliver_mail(now=NOW)
    welcome, other = mail.outbox
    assert (welcome.subject, welcome.from_email) == ("Welcome to Harbour Works", "Harbour Works <reservo@localhost>")
    html = welcome.alternatives[0].content
    assert all(part in html for part in (Space.load().logo_id, "#4338ca", f'href="{settings.RESERVO_URL}/account/'))
    assert "&lt;b&gt;Pitch" in other.alternatives[0].content
    assert "href" not in other.alternatives[0].content


@pytest.mark.parametrize("has_logo", [False, True])
def test_the_manifest_names_the_space_and_icons_of_the_sizes_that_it_says(space, client, has_logo):
    if has_logo:
        dress_up()
    manifest = client.get("/manifest.webmanifest").json()
    assert (manifest["name"], manifest["display"]) == (Space.load().name, "standalone")
    sizes = [Image.open(BytesIO(client.get(icon["src"]).content)).size for icon in manifest["icons"]]
    assert sizes == [(192, 192), (512, 512)]
    assert client.get("/brand/icon-9999.png").status_code == 404
