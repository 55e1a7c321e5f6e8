package git

import "context"

const appName, appEmail = "Paperclip Desktop", "paperclip-desktop@localhost"

// Identity returns the name and address that the settings give to commits in folder, or else the app's.
func (p Program) Identity(ctx context.Context, folder string) (name, email string) {
	git := runner{Program: p, dir: folder}
	name, _ = git.lookUp(ctx, "config", "user.name")
	email, _ = git.lookUp(ctx, "config", "user.email")
	if name == "" || email == "" {
		return appName, appEmail
	}
	return name, email
}
