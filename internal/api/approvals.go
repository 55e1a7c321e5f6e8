package api

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/approval"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

type approvalQuery struct {
	InCompany
	approval.Filter
}

type approvalLink struct {
	ApprovalID string `json:"approvalId"`
}

type approvalLinkPath struct {
	ByID
	ApprovalID string `path:"approvalId"`
}

func (s *Server) approvalRoutes() {
	inTx(s, on("GET /companies/{companyId}/approvals", "listApprovals", "List approvals, newest first"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *approvalQuery) ([]db.Approval, error) {
			return approval.List(ctx, tx, by, in.CompanyID, in.Filter)
		})
	inTx(s, on("POST /companies/{companyId}/approvals", "createApproval", "Ask the board for approval; 200 if it repeats a pending request").creating(),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *companyBody[work.NewApproval]) (work.Requested, error) {
			return work.RequestApproval(ctx, tx, s.Dir, by, in.CompanyID, in.Body, s.Conform)
		})
	inTx(s, on("GET /approvals/{id}", "getApproval", "Read an approval"), forID(approval.Get))
	inTx(s, on("GET /approvals/{id}/issues", "listApprovalIssues", "List the tasks that an approval is shown in"), forID(work.IssuesOfApproval))
	decide := func(r route, status string) {
		inTx(s, r, func(ctx context.Context, tx *store.Tx, by actor.Actor, in *idBody[work.Decision]) (db.Approval, error) {
			return work.Decide(ctx, tx, by, in.ID, status, in.Body)
		})
	}
	decide(on("POST /approvals/{id}/approve", "approve", "Approve a request and carry it out"), approval.Approved)
	decide(on("POST /approvals/{id}/reject", "reject", "Turn a request down"), approval.Rejected)
	inTx(s, on("POST /approvals/{id}/request-revision", "requestRevision", "Send a request back for changes"), forIDWith(work.RequestRevision))
	inTx(s, on("POST /approvals/{id}/resubmit", "resubmitApproval", "Put a revised request before the board again"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *idBody[work.Resubmission]) (db.Approval, error) {
			return work.Resubmit(ctx, tx, by, in.ID, in.Body, s.Conform)
		})
	inTx(s, on("GET /approvals/{id}/comments", "listApprovalComments", "List an approval's comments, oldest first"), forID(approval.Comments))
	inTx(s, on("POST /approvals/{id}/comments", "addApprovalComment", "Comment on an approval").creating(), forIDWith(work.CommentOnApproval))

	inTx(s, on("GET /issues/{id}/approvals", "listIssueApprovals", "List a task's approvals, oldest first"), forID(work.ApprovalsOfIssue))
	inTx(s, on("POST /issues/{id}/approvals", "linkApproval", "Make a task wait for an approval").creating(),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *idBody[approvalLink]) ([]db.Approval, error) {
			return work.LinkApproval(ctx, tx, by, in.ID, in.Body.ApprovalID, true)
		})
	inTx(s, on("DELETE /issues/{id}/approvals/{approvalId}", "unlinkApproval", "Stop a task from waiting for an approval"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *approvalLinkPath) ([]db.Approval, error) {
			return work.LinkApproval(ctx, tx, by, in.ID, in.ApprovalID, false)
		})
}

// Conform is work.Conform, for types that some route takes as its body. It checks the decoded value
// rather than the payload, since decoding ignores case and the schema does not.
func (s *Server) Conform(payload column.Object, target any) error {
	if err := payload.Decode(target); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return fault.New(fault.Invalid, "In the payload, %s cannot be a JSON %s.", wrong.Field, wrong.Value)
		}
		return err
	}
	decoded, err := column.ObjectOf(target)
	if err != nil {
		return err
	}
	// The routes' own schemas are being read by other requests, so none may be added to them.
	schemas := newSchemas()
	schema := schemas.Schema(reflect.TypeOf(target), true, "")
	finishSchemas(schemas)
	var result huma.ValidateResult
	huma.Validate(schemas, schema, huma.NewPathBuffer(nil, 0), huma.ModeWriteToServer, map[string]any(decoded), &result)
	if detail, ok := errors.AsType[*huma.ErrorDetail](errors.Join(result.Errors...)); ok {
		return fault.New(fault.Invalid, "In the payload, %s is not valid: %s.", detail.Location, detail.Message)
	}
	return nil
}
