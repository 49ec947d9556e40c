# Turns the audit events from $since on into one line for each write, in the order of their arrival, which is that of cause and effect:
#   USER VERB RESOURCE NAME CODE FACT...
# The facts are about the object in the response. Each line ends in a space, so that a glob can match a whole word.

def actor:
  .user | (if .groups | index("stand-ins") then "stand-in-" else "" end) as $mark
  | .username | sub("^system:(serviceaccount:kube-system:)?"; "") | sub("^node:.*"; $mark + "kubelet");

def listed($key; values): [values] | select(length > 0) | "\($key)=\(sort | join(","))";

def facts:
  (.metadata | select(.deletionTimestamp) | "deleting", (.deletionGracePeriodSeconds | values | "grace=\(.)")),
  listed("finalizers"; .metadata.finalizers[]?),
  (.status | objects | .phase | values | "phase=\(.)"),
  (.status | objects | .conditions[]? | select(.type | test("^(Ready|Available|DisruptionTarget)$")) | "\(.type)=\(.status)"),
  (select(.kind == "Pod") | .status.containerStatuses[0].state.waiting.reason | values),
  (select(.kind == "Node") | (select(.spec.unschedulable) | "cordoned"),
    listed("taints"; .spec.taints[]? | "\(.key | sub(".*/"; "")):\(.effect)"),
    listed("labels"; .metadata.labels | keys[] | select(test("^(beta.)?kubernetes.io/") | not))),
  (select(.kind == "Namespace") | listed("blocked"; .status.conditions[]? | select(.status == "True").reason)),
  (select(.kind == "ResourceClaim") | if .status.allocation then "allocated" else "free" end),
  (select(.kind == "PodDisruptionBudget") | "allowed=\(.status.disruptionsAllowed)"),
  (select(.kind == "NodeModulesConfig") | "spec=\(.spec.modules | length)", "status=\(.status.modules | length)");

def written:
  if .verb == "deletecollection" then .responseObject.items[]? as $item | [$item.metadata.name, $item]
  else [.objectRef.name // .responseObject.metadata.name // "-", .responseObject // {}] end;

map(select(.requestReceivedTimestamp >= $since and .objectRef.resource != "leases"))
| sort_by(.requestReceivedTimestamp)[]
| written as [$name, $object]
| [actor, .verb, ([.objectRef.resource, .objectRef.subresource | values] | join("/")), $name,
   (.responseStatus.code | tostring), ($object | objects | facts), ""]
| join(" ")
