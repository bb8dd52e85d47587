from django.contrib.auth import views as auth
from django.urls import path, reverse_lazy

from reservo_site.accounts import views

app_name = "accounts"
urlpatterns = [
    path("", views.account, name="account"),
    path("sign-in/", auth.LoginView.as_view(template_name="accounts/sign_in.html"), name="sign_in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign_out"),
    path("link/<str:secret>/", views.follow_link, name="link"),
    path("language/", views.choose_language, name="language"),
    path(
        "password/",
        auth.PasswordChangeView.as_view(
            template_name="accounts/password.html",
            success_url=reverse_lazy("accounts:account"),
            extra_context={"validlink": True},
        ),
        name="change_password",
    ),
    path("password/forgot/", views.forgot_password, name="forgot_password"),
    path(
        "password/<uidb64>/<token>/",
        auth.PasswordResetConfirmView.as_view(
            template_name="accounts/password.html",
            success_url=reverse_lazy("chat:home"),
            post_reset_login=True,
            post_reset_login_backend="django.contrib.auth.backends.ModelBackend",
        ),
        name="set_password",
    ),
    path("token/", views.make_token, name="make_token"),
    path("token/revoke/", views.revoke_token, name="revoke_token"),
    path("calendar/reset/", views.reset_feed, name="reset_feed"),
]
