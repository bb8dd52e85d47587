"""The chat page. Every form works as a plain post; with htmx the same partials are swapped in."""

import hashlib

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone, translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import push_url, retarget

from reservo_site.accounts.credentials import signed_in
from reservo_site.bookings.models import Proposal
from reservo_site.bookings.waitlist.offers import offers_to
from reservo_site.chat import buttons, dispatch, enquiries
from reservo_site.chat.cards import with_proposals
from reservo_site.chat.intake import NotAccepted, accept_message
from reservo_site.chat.models import Conversation, Enquiry, StaffReply, Turn
from reservo_site.chat.offers import post_offer
from reservo_site.chat.running import stop_turn
from reservo_site.chat.suggestions import example_requests
from reservo_site.common.errors import error_response, is_htmx

TURNS_A_PAGE = 100
CONVERSATIONS_A_PAGE = 50


def own_turn(request: HttpRequest, turn_id: int) -> Turn:
    return get_object_or_404(Turn.objects.select_related("trace"), pk=turn_id, member=signed_in(request))


def _number(given: str) -> int:
    """Zero, which is no row's id, for anything else."""
    return int(given) if given.isdecimal() and len(given) < 19 else 0


def _enquiry(conversation_id: int) -> Enquiry | None:
    return Enquiry.objects.filter(pk=conversation_id).first()


def _last_reply(conversation: Conversation) -> int:
    """Read it before the turns, so that a reply which arrives in between comes with the next poll."""
    return StaffReply.objects.filter(turn__conversation=conversation).values_list("pk", flat=True).last() or 0


def _page(request: HttpRequest, conversation: Conversation | None, *, status: int = 200, **more: str) -> HttpResponse:
    context: dict[str, object] = {"conversation": conversation, **more}
    offered = list(offers_to(member=signed_in(request), now=timezone.now()))
    if conversation:
        context |= {"enquiry": _enquiry(conversation.pk), "last_reply": _last_reply(conversation)}
        related = ("trace__runs__handoff", with_proposals(), "replies__author")
        turns = conversation.turns.select_related("trace").prefetch_related(*related).order_by("-id")
        page = Paginator(turns, TURNS_A_PAGE).get_page(request.GET.get("page"))
        context["latest_turn_id"] = turns.values_list("pk", flat=True).first()
        context |= {"page": page, "turns": list(page)[::-1], "is_busy": any(not turn.is_finished for turn in page)}
        enquiries.mark_seen(page)
        here = set(conversation.turns.filter(proposals__in=offered).values_list("proposals", flat=True))
        context["offers"] = [offer for offer in offered if offer.pk not in here]
    else:
        context |= {"examples": example_requests(), "offers": offered}
    context["last_offer"] = offered[-1].pk if offered else 0
    return render(request, "chat/page.html", context, status=status)


def show_turn(request: HttpRequest, turn: Turn, template: str = "chat/update.html") -> HttpResponse:
    """The turn and, once it has ended, the proposals that are settled or expired, wherever they are on the page."""
    if not is_htmx(request):
        return redirect(f"{turn.conversation.get_absolute_url()}#turn-{turn.pk}")
    context: dict[str, object] = {"turn": turn}
    if turn.is_finished:
        prefetch_related_objects([turn], with_proposals())
        proposals = Proposal.objects.filter(turns__conversation=turn.conversation_id).with_outcome()
        settled = proposals.exclude(status=Proposal.Status.PENDING, expires_at__gte=timezone.now())
        context["settled"] = settled.only("status", "action", "expires_at").distinct()
        context["enquiry"] = _enquiry(turn.conversation_id)
    return render(request, template, context)


@login_required
@require_GET
@never_cache
def chat(request: HttpRequest, conversation_id: int | None = None) -> HttpResponse:
    if conversation_id is None:
        return _page(request, None)
    conversation = get_object_or_404(signed_in(request).conversations, pk=conversation_id)
    dispatch.recover_turns(now=timezone.now(), conversation=conversation)
    return _page(request, conversation)


@login_required
@require_GET
def conversations(request: HttpRequest) -> HttpResponse:
    rows = signed_in(request).conversations.exclude(title="").order_by("-updated_at", "-id")
    page = Paginator(rows, CONVERSATIONS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "chat/conversations.html", {"page": page})


@login_required
@require_POST
def send(request: HttpRequest) -> HttpResponse:
    member, text, given = signed_in(request), request.POST.get("text", ""), request.POST.get("conversation", "")
    conversation = get_object_or_404(member.conversations, pk=_number(given)) if given else None
    # The text is part of the key, so that an edited message is never taken for a repeat.
    key = request.POST.get("key", "") and hashlib.sha256(f"{request.POST['key']}{text}".encode()).hexdigest()
    try:
        turn, is_new = accept_message(member=member, conversation=conversation, text=text, key=key, now=timezone.now())
    except NotAccepted as error:
        if is_htmx(request):
            return error_response(request, str(error), status=error.status)
        return _page(request, conversation, status=error.status, error=str(error), draft=text)
    if is_new:
        dispatch.start(turn)
    if conversation:
        return show_turn(request, turn)
    return push_url(show_turn(request, turn, "chat/opened.html"), turn.conversation.get_absolute_url())


@login_required
@require_GET
@never_cache
def poll(request: HttpRequest, turn_id: int) -> HttpResponse:
    turn, now = own_turn(request, turn_id), timezone.now()
    if turn.lease_until and turn.lease_until < now:
        dispatch.recover_turns(now=now, conversation=turn.conversation)
        turn.refresh_from_db()
    if turn.is_finished or not is_htmx(request):
        return show_turn(request, turn)
    # Swap as little as possible, so that Stop keeps the focus and a screen reader hears only what is new.
    if request.GET.get("seen") == turn.progress_mark:
        return HttpResponse(status=204)
    with translation.override(turn.language):
        return retarget(render(request, "chat/progress.html", {"turn": turn}), "this")


@login_required
@require_POST
def stop(request: HttpRequest, turn_id: int) -> HttpResponse:
    turn = own_turn(request, turn_id)
    stop_turn(turn)
    return show_turn(request, turn)


@login_required
@require_POST
def feedback(request: HttpRequest, turn_id: int) -> HttpResponse:
    turn, given = own_turn(request, turn_id), request.POST.get("feedback", "")
    if given in Turn.Feedback.values and turn.is_finished:
        buttons.give_feedback(turn, feedback=given, comment=request.POST.get("comment"))
    return render(request, "chat/feedback.html", {"turn": turn}) if is_htmx(request) else show_turn(request, turn)


@login_required
@require_GET
@never_cache
def news(request: HttpRequest, conversation_id: int) -> HttpResponse:
    """What staff have done since the page last asked: their replies after `after`, and handing back."""
    conversation = get_object_or_404(signed_in(request).conversations, pk=conversation_id)
    if not is_htmx(request):
        return redirect(conversation)
    enquiry, last_reply = _enquiry(conversation.pk), _last_reply(conversation)
    has_switched = request.GET.get("live", "") != (str(enquiry.is_live) if enquiry else "")
    after = _number(request.GET.get("after", ""))
    if last_reply <= after and not has_switched:
        return HttpResponse(status=204)
    turns = conversation.turns.filter(replies__gt=after).distinct().order_by("id").prefetch_related("replies__author")
    enquiries.mark_seen(turns)
    context = {"turns": turns, "last_reply": last_reply, "enquiry": enquiry, "has_switched": has_switched}
    return render(request, "chat/news.html", {"conversation": conversation, **context})


@login_required
@require_GET
@never_cache
def offers(request: HttpRequest) -> HttpResponse:
    """The first offer after `offer`, as a turn of the conversation that the page shows."""
    member, now, given = signed_in(request), timezone.now(), request.GET.get("conversation", "")
    if not is_htmx(request):
        return redirect("chat:home")
    conversation = get_object_or_404(member.conversations, pk=_number(given)) if given else None
    offer = offers_to(member=member, now=now).filter(pk__gt=_number(request.GET.get("offer", ""))).first()
    if not (offer and (turn := post_offer(offer, conversation, now=now))):
        return HttpResponse(status=204)
    enquiries.mark_seen([turn])
    turn.conversation.refresh_from_db()
    response = render(request, "chat/offer.html", {"turn": turn, "last_offer": offer.pk, "opens": not conversation})
    return response if conversation else push_url(response, turn.conversation.get_absolute_url())


@login_required
@require_POST
def switch(request: HttpRequest, conversation_id: int, *, staff: bool) -> HttpResponse:
    conversation = get_object_or_404(signed_in(request).conversations, pk=conversation_id)
    enquiries.choose_listener(conversation, staff=staff)
    if not is_htmx(request):
        return redirect(conversation)
    if enquiry := _enquiry(conversation.pk):
        return render(request, "chat/listener.html", {"conversation": conversation, "enquiry": enquiry, "swap": True})
    return HttpResponse(status=204)  # The next poll says that it is handed back, and brings the last reply.
