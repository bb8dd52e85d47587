from django.urls import path

from reservo_site.chat import button_views, views

app_name = "chat"
urlpatterns = [
    path("", views.chat, name="home"),
    path("chat/", views.conversations, name="conversations"),
    path("chat/offers/", views.offers, name="offers"),
    path("chat/send/", views.send, name="send"),
    path("chat/<int:conversation_id>/", views.chat, name="conversation"),
    path("chat/<int:conversation_id>/news/", views.news, name="news"),
    path("chat/<int:conversation_id>/staff/", views.switch, {"staff": True}, name="to_staff"),
    path("chat/<int:conversation_id>/assistant/", views.switch, {"staff": False}, name="to_assistant"),
    path("chat/turns/<int:turn_id>/", views.poll, name="poll"),
    path("chat/turns/<int:turn_id>/stop/", views.stop, name="stop"),
    path("chat/turns/<int:turn_id>/confirm/", button_views.confirm_all, name="confirm_all"),
    path("chat/turns/<int:turn_id>/confirm/<int:proposal_id>/", button_views.settle, {"agree": True}, name="confirm"),
    path("chat/turns/<int:turn_id>/decline/<int:proposal_id>/", button_views.settle, {"agree": False}, name="decline"),
    path(
        "chat/turns/<int:turn_id>/card/<slug:action>/confirm/",
        button_views.settle_card,
        {"agree": True},
        "confirm_card",
    ),
    path(
        "chat/turns/<int:turn_id>/card/<slug:action>/decline/",
        button_views.settle_card,
        {"agree": False},
        "decline_card",
    ),
    path("chat/turns/<int:turn_id>/request/<int:number>/", button_views.make_request, name="request"),
    path("chat/turns/<int:turn_id>/reception/", button_views.pass_on, name="pass_on"),
    path("chat/turns/<int:turn_id>/again/<int:proposal_id>/", button_views.check_again, name="check_again"),
    path("chat/turns/<int:turn_id>/pick/<int:number>/", button_views.pick, name="pick"),
    path("chat/turns/<int:turn_id>/cancel/<int:booking_id>/", button_views.cancel, name="cancel"),
    path("chat/turns/<int:turn_id>/wait/<int:number>/", button_views.wait, name="wait"),
    path("chat/turns/<int:turn_id>/leave/<int:number>/", button_views.leave, name="leave"),
    path("chat/turns/<int:turn_id>/person/", button_views.ask_for_person, name="person"),
    path("chat/turns/<int:turn_id>/feedback/", views.feedback, name="feedback"),
]
