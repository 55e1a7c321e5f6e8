package pluginsdk

// ManifestFile is the name of a Go plugin's manifest, in the plugin's folder.
const ManifestFile = "paperclip-plugin.json"

// Manifest says what a plugin is, and what it may do.
type Manifest struct {
	// ID is made of lower-case letters, digits, dots, hyphens and underscores.
	ID string `json:"id"`
	// APIVersion is 1.
	APIVersion  int    `json:"apiVersion"`
	Version     string `json:"version"`
	DisplayName string `json:"displayName"`
	Description string `json:"description"`
	Author      string `json:"author"`
	// Categories holds one or more of connector, workspace, automation and ui.
	Categories   []string    `json:"categories"`
	Capabilities []string    `json:"capabilities"`
	Entrypoints  Entrypoints `json:"entrypoints"`
	// InstanceConfigSchema is a JSON Schema. A field with the format secret-ref is kept in the keychain.
	InstanceConfigSchema Object `json:"instanceConfigSchema,omitempty"`

	Jobs               []JobDeclaration     `json:"jobs,omitempty"`
	Webhooks           []WebhookDeclaration `json:"webhooks,omitempty"`
	Tools              []ToolDeclaration    `json:"tools,omitempty"`
	APIRoutes          []RouteDeclaration   `json:"apiRoutes,omitempty"`
	EnvironmentDrivers []DriverDeclaration  `json:"environmentDrivers,omitempty"`
}

// Entrypoints names the plugin's code.
type Entrypoints struct {
	// Worker is a path inside the plugin's folder: an executable, or a script for Node.js.
	Worker string `json:"worker"`
}

// JobDeclaration needs the capability jobs.schedule.
type JobDeclaration struct {
	JobKey      string `json:"jobKey"`
	DisplayName string `json:"displayName"`
	Description string `json:"description,omitempty"`
	// Schedule is five fields of cron, in UTC. Without one, the job is only run by hand.
	Schedule string `json:"schedule,omitempty"`
}

// WebhookDeclaration needs the capability webhooks.receive.
type WebhookDeclaration struct {
	EndpointKey string `json:"endpointKey"`
	DisplayName string `json:"displayName"`
	Description string `json:"description,omitempty"`
}

// ToolDeclaration needs the capability agent.tools.register.
type ToolDeclaration struct {
	Name             string `json:"name"`
	DisplayName      string `json:"displayName"`
	Description      string `json:"description"`
	ParametersSchema Object `json:"parametersSchema"`
}

// RouteDeclaration needs the capability api.routes.register.
type RouteDeclaration struct {
	RouteKey string `json:"routeKey"`
	// Method is GET, POST, PATCH or DELETE.
	Method string `json:"method"`
	// Path begins with a slash, and may have segments such as :issueId.
	Path string `json:"path"`
	// Auth is board, agent, board-or-agent, or webhook for no login.
	Auth string `json:"auth"`
	// CheckoutPolicy is none, required-for-agent-in-progress or always-for-agent.
	CheckoutPolicy    string            `json:"checkoutPolicy,omitempty"`
	CompanyResolution CompanyResolution `json:"companyResolution,omitzero"`
}

// CompanyResolution says where a request names its company: the member Key of its body or query,
// or the task in the path's segment Param.
type CompanyResolution struct {
	// From is body, query or issue.
	From  string `json:"from"`
	Key   string `json:"key,omitempty"`
	Param string `json:"param,omitempty"`
}

// DriverDeclaration needs the capability environment.drivers.register.
type DriverDeclaration struct {
	DriverKey              string `json:"driverKey"`
	Kind                   string `json:"kind,omitempty"`
	DisplayName            string `json:"displayName"`
	Description            string `json:"description,omitempty"`
	ConfigSchema           Object `json:"configSchema"`
	SupportsReusableLeases bool   `json:"supportsReusableLeases,omitempty"`
	SupportsLoginPty       bool   `json:"supportsLoginPty,omitempty"`
	// SupportsSetupTokenLogin is the older name of SupportsLoginPty.
	SupportsSetupTokenLogin bool `json:"supportsSetupTokenLogin,omitempty"`
}
