# The audit policy that `unwedge conform` needs: kube-apiserver --audit-policy-file=THIS --audit-log-path=LOG.
# It logs each write once, with the object that resulted, and no reads. The first rule that matches decides.
#
# The log holds pod specs and custom resources, so it holds whatever is written in them, such as the value of an
# environment variable. If a custom resource of yours holds credentials, add it to the rule for Secrets.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived, ResponseStarted]
omitManagedFields: true
rules:
  # Tokens, access checks, and streams into pods and nodes.
  - level: None
    resources:
      - group: authentication.k8s.io
      - group: authorization.k8s.io
      - group: oauth.openshift.io
      - group: ""
        resources: [serviceaccounts/token, pods/attach, pods/exec, pods/portforward, "*/proxy"]

  # Frequent writes that no step shows up as.
  - level: None
    resources:
      - group: ""
        resources: [events]
      - group: events.k8s.io

  # Renewals of leases keep the log's clock going, which tells how long a hang has lasted.
  - level: Metadata
    verbs: [create, update, patch, delete, deletecollection]
    resources:
      - group: coordination.k8s.io

  # What may hold credentials: who wrote to it, and never a body.
  - level: Metadata
    verbs: [create, update, patch, delete, deletecollection]
    resources:
      - group: ""
        resources: [secrets, configmaps]
      - group: certificates.k8s.io

  # Only the response says whether a deletion removed the object, and what a patch left of it.
  - level: RequestResponse
    verbs: [create, update, patch, delete, deletecollection]
