from django.contrib.auth import views as auth
from django.urls import path

from reservo_site.accounts import views
from reservo_site.accounts.sso import views as sso

app_name = "accounts"
urlpatterns = [
    path("", views.account, name="account"),
    path("sign-in/", views.SignIn.as_view(), name="sign_in"),
    path("sso/", sso.start, name="sso"),
    path("sso/callback/", sso.finish, name="sso_callback"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign_out"),
    path("link/<str:secret>/", views.follow_link, name="link"),
    path("language/", views.choose_language, name="language"),
    path("password/", views.ChangePassword.as_view(), name="change_password"),
    path("password/forgot/", views.forgot_password, name="forgot_password"),
    path("password/<uidb64>/<token>/", views.SetPassword.as_view(), name="set_password"),
    path("token/", views.make_token, name="make_token"),
    path("token/revoke/", views.revoke_token, name="revoke_token"),
    path("calendar/reset/", views.reset_feed, name="reset_feed"),
]
