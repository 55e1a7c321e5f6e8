package api

import "github.com/paperclip-desktop/paperclip-desktop/internal/label"

func (s *Server) labelRoutes() {
	inTx(s, on("GET /companies/{companyId}/labels", "listLabels", "List labels"), forCompany(label.List))
	inTx(s, on("POST /companies/{companyId}/labels", "createLabel", "Create a label").creating(), forCompanyWith(label.Create))
	inTx(s, on("PATCH /labels/{id}", "updateLabel", "Rename or recolour a label"), forIDWith(label.Update))
	inTx(s, on("DELETE /labels/{id}", "deleteLabel", "Delete a label, and take it off every task"), forID(label.Delete))
}
