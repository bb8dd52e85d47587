"""The columns of the two files. Exports write each under its first name."""

from functools import partial

from reservo_site.transfer.imports.tables import Column

optional = partial(Column, required=False)

MEMBER_COLUMNS = {
    "username": Column(["username", "user", "login"], ["usuario", "nombre de usuario"], unless="email"),
    "email": Column(["email", "email address", "mail"], ["correo", "correo electrónico", "email"], unless="username"),
    "name": optional(["name", "full name"], ["nombre", "nombre completo"]),
    "first_name": optional(["first name", "given name", "forename"], ["nombre de pila"]),
    "last_name": optional(["last name", "surname", "family name"], ["apellidos", "apellido"]),
    "plan": optional(["plan", "tier", "membership"], ["plan", "tarifa", "membresía"]),
    "language": optional(["language", "lang"], ["idioma", "lengua"]),
    "company": optional(["company", "organisation", "organization"], ["empresa", "compañía"]),
    "manager": optional(["manager", "is manager"], ["responsable", "gerente", "gestor", "gestora"]),
    "status": optional(["status", "active"], ["estado", "activo"]),
    "last_day": optional(["last day"], ["último día"]),
    "phone": optional(["phone", "phone number", "telephone", "mobile"], ["teléfono", "móvil", "celular"]),
    "tax_id": optional(["tax ID", "VAT", "VAT number"], ["NIF", "CIF", "NIT", "RFC", "RUT", "CUIT"]),
    "billing_address": optional(["billing address", "address"], ["dirección de facturación", "dirección"]),
    "accounting_reference": optional(["accounting reference"], ["referencia contable"]),
}
BOOKING_COLUMNS = {
    "member": Column(["member", "username", "user", "email"], ["miembro", "socio", "socia", "usuario", "correo"]),
    "room": Column(["room", "room name"], ["sala", "salón", "espacio"]),
    "date": Column(["date", "day"], ["fecha", "día"]),
    "start": Column(
        ["start", "start time", "from", "starts"],
        ["inicio", "hora de inicio", "hora inicio", "desde", "comienzo", "empieza", "entrada"],
    ),
    "end": Column(
        ["end", "end time", "to", "until", "ends"],
        ["fin", "hora de fin", "hora fin", "hasta", "final", "término", "termina", "salida"],
    ),
    "title": optional(["title", "subject"], ["título", "asunto", "motivo", "descripción"]),
    "status": optional(["status"], ["estado"]),
    "price": optional(["price", "agreed price", "amount"], ["precio", "precio acordado", "importe"]),
    "fee": optional(["cancellation fee"], ["penalización"]),
    "included": optional(["included minutes"], ["minutos incluidos"]),
    "extras": optional(["extras ordered"], ["extras pedidos"]),
    "guests": optional(["guest addresses"], ["correos de invitados"]),
    "payer": optional(["paid by"], ["paga"]),
    "end_date": optional(["end date"], ["fecha de fin"]),
    "lost": optional(["lost minutes"], ["minutos perdidos"]),
}
